package runtime_test

import (
	"context"
	"fmt"

	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/pack"
	"github.com/limn-lang/limn/runtime"
)

func ExampleRun() {
	contract := lang.NewFile("notes.limn", `remember a source called chat with "retries stop after 3 attempts"
cite "after 3 attempts" from chat
cite "after 5 attempts" from chat
measure 4 from chat within 1
show measure-matched`)

	report, err := runtime.Run(context.Background(), contract, runtime.Options{Packs: []*pack.Pack{pack.Session()}})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, result := range report.Results {
		for _, d := range result.Diagnostics {
			at := contract.Position(d.Span.Start)
			fmt.Printf("%s:%d:%d: %s\n", contract.Name, at.Line, at.Column, d.Message)
		}
		for _, line := range result.Output {
			fmt.Println(line)
		}
	}
	fmt.Println("ok:", report.OK())
	// Output:
	// notes.limn:3:6: "after 5 attempts" is not in `chat`
	// 3
	// ok: false
}
