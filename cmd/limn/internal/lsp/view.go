package lsp

import (
	"context"
	"time"

	"github.com/limn-lang/limn/contracts"
	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/pack"
)

// view is what is known of a snapshot when a request is answered.
type view struct {
	*snapshot
	vocabulary  lang.Vocabulary
	units       []*lang.Unit
	diagnostics []lang.Diagnostic
	contract    *contracts.Contract // nil if only the syntax is known
}

// patience is how long a request waits for the run before it makes do with the syntax.
const patience = time.Second

func (s *snapshot) view(ctx context.Context) *view {
	select {
	case <-s.done:
		if s.result != nil && s.markdown {
			return &view{snapshot: s, diagnostics: s.result.Diagnostics}
		}
		if s.result == nil || s.result.Contract == nil {
			break
		}
		v := &view{snapshot: s, vocabulary: s.vocabulary(), diagnostics: s.result.Diagnostics, contract: s.result.Contract}
		for i := range v.contract.Results {
			if unit := v.contract.Results[i].Unit; unit != nil {
				v.units = append(v.units, unit)
			}
		}
		return v
	case <-ctx.Done():
		return &view{snapshot: s}
	case <-time.After(patience):
	}
	return s.parsed()
}

func (s *snapshot) parsed() *view {
	v := &view{snapshot: s, vocabulary: s.vocabulary()}
	if s.markdown {
		return v
	}
	for unit := range lang.Parse(s.file, v.vocabulary) {
		v.units, v.diagnostics = append(v.units, unit), append(v.diagnostics, unit.Faults...)
	}
	return v
}

func (s *snapshot) vocabulary() lang.Vocabulary {
	if s.options.Packs == nil {
		return pack.Vocabulary(pack.Session())
	}
	return pack.Vocabulary(s.options.Packs...)
}
