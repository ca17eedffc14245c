package runtime

import "github.com/limn-lang/limn/lang"

// evaluate works out whether a handler is eligible now, and remembers it.
func (in *Interpreter) evaluate(h *handler) bool {
	eligible, problem := anyGroup(h.Condition, in.watchedTest)
	if eligible && h.Unless != nil {
		var guarded bool
		guarded, problem = anyGroup(h.Unless, in.watchedTest)
		eligible = !guarded
	}
	in.reportFault(problem)
	h.eligible = eligible && problem == nil
	return h.eligible
}

// watchedTest is a test in a `when` line. Live data may not have arrived yet, so
// a test on missing data is simply false, even if it is negated.
func (in *Interpreter) watchedTest(t *lang.Test) (bool, *fault) {
	if problem := in.spend(2, t.Span); problem != nil {
		return false, problem
	}
	// Dates in `within`, `highest` and `lowest` count as missing too, unless the
	// test has a date literal, arithmetic or a predicate.
	_, dated := t.Operand.(*lang.Date)
	_, calculated := t.Operand.(*lang.Arithmetic)
	numeric := !dated && !calculated && t.Relation != lang.Satisfies
	for _, side := range [...]lang.Expr{t.Subject, t.Tolerance, t.Operand} {
		if missing, problem := in.missing(side, numeric, numeric && t.Relation == lang.Within); missing {
			return false, problem
		}
	}
	return in.test(t, frame{})
}

func (in *Interpreter) missing(e lang.Expr, numericExtremes, needsNumber bool) (bool, *fault) {
	var name string
	switch e := e.(type) {
	case nil:
		return false, nil
	case *lang.Arithmetic:
		for _, operand := range e.Operands {
			if missing, problem := in.missing(operand, false, false); missing {
				return true, problem
			}
		}
		return false, nil
	case *lang.Word:
		name = e.Text
	case *lang.Field:
		name = e.Record.Text
	case *lang.Extreme:
		name, needsNumber = e.List.Text, numericExtremes
	}
	if in.unset[name] {
		return true, nil
	}
	value, problem := in.eval(e, frame{}, false)
	if problem != nil && problem.Rule == ruleLimit {
		return true, problem
	}
	return problem != nil || needsNumber && !isNumber(value), nil
}
