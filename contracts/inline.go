package contracts

import (
	"context"
	"strings"

	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/runtime"
)

// inlineOnly judges as the reference does, by the text in the contract alone. It
// serves the runs that only want to know what a contract holds.
type inlineOnly struct{}

func (inlineOnly) Cite(q runtime.Quotation) *lang.Diagnostic {
	if strings.Contains(q.Source.Value().String(), q.Text) {
		return nil
	}
	return &lang.Diagnostic{Rule: "absent-citation", Message: quote(q.Text) + " is not among the passages kept for `" + q.Source.Name + "`"}
}

func (inlineOnly) Text(source *runtime.Symbol) (string, *lang.Diagnostic) {
	return source.Value().String(), nil
}

// loadWithoutFiles runs a contract's statements without reading any file.
func loadWithoutFiles(ctx context.Context, f *lang.File, id string) (*Contract, error) {
	c := &Contract{File: f, SessionID: id}
	return c, c.run(ctx, Options{}, inlineOnly{}, false)
}
