package runtime_test

import (
	"strings"
	"testing"

	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/runtime"
)

func TestOnlyAListIsSuggestedForAList(t *testing.T) {
	for declaration, want := range map[string]string{
		"remember a number called today with 1": "undeclared-list: declare it",
		"remember a list called todos with 1":   "unknown-name: did you mean `todos`",
	} {
		report, err := runtime.Run(t.Context(), lang.NewFile("", declaration+"\nadd 1 to todo"), runtime.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if d := report.Results[1].Diagnostics[0]; !strings.HasPrefix(d.Rule+": "+d.Hint, want) {
			t.Errorf("after %q got %+v, want %q", declaration, d, want)
		}
	}
}
