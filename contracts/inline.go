package contracts

import (
	"context"
	"strings"

	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/runtime"
)

// inlineOnly judges as the reference does, by the text in the contract alone. It
// serves the runs that only want to know what a contract holds.
type inlineOnly struct {
	passages map[*runtime.Symbol]map[string]bool // of bound sources, so that many citations of one do not each search them all
}

func (o *inlineOnly) passagesOf(s *runtime.Symbol) map[string]bool {
	if s.Binding != nil && o.passages[s] == nil {
		if o.passages == nil {
			o.passages = map[*runtime.Symbol]map[string]bool{}
		}
		o.passages[s] = setOf(strings.Split(s.Value().String(), passageSeparator))
	}
	return o.passages[s]
}

func (o *inlineOnly) Cite(q runtime.Quotation) *lang.Diagnostic {
	if o.passagesOf(q.Source)[q.Text] || strings.Contains(q.Source.Value().String(), q.Text) {
		return nil
	}
	return &lang.Diagnostic{Rule: "absent-citation", Message: quote(q.Text) + " is not among the passages kept for `" + q.Source.Name + "`"}
}

func (*inlineOnly) Text(source *runtime.Symbol) (string, *lang.Diagnostic) {
	return source.Value().String(), nil
}

// loadWithoutFiles runs a contract's statements without reading any file.
func loadWithoutFiles(ctx context.Context, f *lang.File, id string) (*Contract, error) {
	c := &Contract{File: f, SessionID: id}
	return c, c.run(ctx, Options{}, &inlineOnly{}, false)
}
