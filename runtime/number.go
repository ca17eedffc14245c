package runtime

import (
	"cmp"
	"math"
	"math/big"

	"github.com/limn-lang/limn/lang"
)

func isNumber(v Value) bool {
	switch v.(type) {
	case integer, bigInteger, float:
		return true
	}
	return false
}

func normalize(n *big.Int) Value {
	if n.IsInt64() {
		return integer(n.Int64())
	}
	return bigInteger{n}
}

func numberOf(n *lang.Number) Value {
	if n.Int == nil {
		return float(n.Float)
	}
	return normalize(n.Int)
}

// toBig returns an integer of either size, or nil for any other value.
func toBig(v Value) *big.Int {
	switch v := v.(type) {
	case integer:
		return big.NewInt(int64(v))
	case bigInteger:
		return v.Int
	}
	return nil
}

// toFloat returns the float nearest a number.
func toFloat(v Value) float64 {
	switch v := v.(type) {
	case integer:
		return float64(v)
	case bigInteger:
		f, _ := v.Float64()
		return f
	case float:
		return float64(v)
	}
	return math.NaN()
}

func isFinite(f float64) bool { return !math.IsInf(f, 0) && !math.IsNaN(f) }

// tidy turns a whole float into an integer.
func tidy(f float64) Value {
	if !isFinite(f) || f != math.Trunc(f) {
		return float(f)
	}
	if math.Abs(f) < 1<<62 {
		return integer(f)
	}
	n, _ := big.NewFloat(f).Int(nil)
	return normalize(n)
}

// compareNumbers orders by exact value. NaN and values that are not numbers have no order.
func compareNumbers(a, b Value) (order int, ordered bool) {
	if x, ok := a.(integer); ok {
		if y, ok := b.(integer); ok {
			return cmp.Compare(x, y), true
		}
	}
	x, y := toFloat(a), toFloat(b)
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return 0, false
	case x != y || math.Abs(x) < 1<<53:
		return cmp.Compare(x, y), true
	}
	exact := func(v Value, f float64) *big.Float {
		if n := toBig(v); n != nil {
			return new(big.Float).SetInt(n)
		}
		return big.NewFloat(f)
	}
	return exact(a, x).Cmp(exact(b, y)), true
}

// calculate applies one operator to numbers or dates.
func (in *Interpreter) calculate(op lang.Operator, a, b Value, at lang.Span) (Value, *fault) {
	if typeOf(a) == TypeDate || typeOf(b) == TypeDate {
		return calculateDate(op, a, b, at)
	}
	for _, operand := range [...]Value{a, b} {
		if !isNumber(operand) {
			return nil, wrongType(at, "`"+string(op)+"` needs numbers, but "+describe(operand)+" is not one", "")
		}
	}
	if op == lang.DividedBy && toFloat(b) == 0 {
		return nil, failure(ruleValue, at, "this divides by zero", "")
	}
	const small = 1 << 31
	if x, ok := a.(integer); ok && -small < x && x < small && op != lang.DividedBy {
		if y, ok := b.(integer); ok && -small < y && y < small {
			return apply(op, x, y), nil
		}
	}
	if x, y := toBig(a), toBig(b); x != nil && y != nil {
		return in.calculateExactly(op, x, y, at)
	}
	result := apply(op, float(toFloat(a)), float(toFloat(b)))
	if op == lang.DividedBy {
		return tidy(float64(result)), nil
	}
	return result, nil
}

func apply[N integer | float](op lang.Operator, x, y N) N {
	switch op {
	case lang.Plus:
		return x + y
	case lang.Minus:
		return x - y
	case lang.MultipliedBy:
		return x * y
	}
	return x / y
}

func (in *Interpreter) calculateExactly(op lang.Operator, x, y *big.Int, at lang.Span) (Value, *fault) {
	words := len(x.Bits()) + len(y.Bits())
	if problem := in.spend(4+words+len(x.Bits())*len(y.Bits())/64, at); problem != nil {
		return nil, problem
	}
	result := new(big.Int)
	switch op {
	case lang.Plus:
		result.Add(x, y)
	case lang.Minus:
		result.Sub(x, y)
	case lang.MultipliedBy:
		result.Mul(x, y)
	default:
		quotient, _ := new(big.Float).SetPrec(53).Quo(new(big.Float).SetInt(x), new(big.Float).SetInt(y)).Float64()
		if math.IsInf(quotient, 0) {
			return nil, failure(ruleValue, at, "this quotient is too large for a float", "")
		}
		return tidy(quotient), nil
	}
	if result.BitLen() > maxIntegerBits {
		return nil, failure(ruleLimit, at, "the result has more than 100,000 digits, which is the limit", "")
	}
	return normalize(result), nil
}

func calculateDate(op lang.Operator, a, b Value, at lang.Span) (Value, *fault) {
	if op == lang.Plus && isNumber(a) {
		a, b = b, a
	}
	day, isDate := a.(date)
	if other, ok := b.(date); ok && isDate && op == lang.Minus {
		return integer(day - other), nil
	}
	if !isDate || !isNumber(b) || op != lang.Plus && op != lang.Minus {
		return nil, wrongType(at, "`"+string(op)+"` cannot join "+describe(a)+" and "+describe(b),
			"add days to a date, take days from it, or subtract one date from another")
	}
	days := toFloat(b)
	if days != math.Trunc(days) {
		return nil, failure(ruleValue, at, "a date moves by whole days, not by "+b.String(), "")
	}
	const firstDay, lastDay = -719162, 2932896
	moved := apply(op, float(day), float(days))
	if moved < firstDay || moved > lastDay {
		return nil, failure(ruleValue, at, "this date falls outside the years 1 to 9999", "")
	}
	return date(moved), nil
}
