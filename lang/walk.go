package lang

// Visitor receives the parts of a unit in source order. Any field may be nil.
type Visitor struct {
	Statement func(*Statement)
	Action    func(Action) // a statement's own, or one captured by `remember … from`
	Test      func(*Test)
	Expr      func(Expr)
	Name      func(name Name, declares bool) // every word that names a symbol, or may
}

// Walk visits everything in u, at any depth.
func (v *Visitor) Walk(u *Unit) {
	v.sequence(u.Body)
	if u.When != nil {
		v.conditions(u.When.Condition, u.When.Unless)
		for _, action := range u.When.Actions {
			v.sequence(action)
		}
	}
}

func (v *Visitor) sequence(sequence Sequence) {
	for _, s := range sequence {
		if v.Statement != nil {
			v.Statement(s)
		}
		v.action(s.Action)
	}
}

func (v *Visitor) names(declares bool, names ...Name) {
	for _, name := range names {
		if v.Name != nil && name.Text != "" {
			v.Name(name, declares)
		}
	}
}

func (v *Visitor) action(action Action) {
	if v.Action != nil {
		v.Action(action)
	}
	switch a := action.(type) {
	case *Remember:
		v.names(true, a.Name)
		v.exprs(a.Value)
	case *Compose:
		v.names(true, a.Name, a.Parameter)
		v.sequence(a.Body)
	case *Call:
		v.names(false, a.Name)
		v.exprs(a.Argument)
	case *Define:
		v.names(true, a.Name)
		v.conditions(a.Body)
	case *Show:
		v.exprs(a.Value)
	case *Select:
		v.names(false, a.List)
		v.conditions(a.Where)
	case *Total:
		v.names(false, a.List)
	case *Gather:
		v.names(true, a.Name)
	case *Each:
		v.names(false, a.List)
		v.sequence(Sequence{a.Body})
	case *Choose:
		for _, branch := range a.Branches {
			v.conditions(branch.Condition)
			v.sequence(branch.Body)
		}
	case *Change:
		v.exprs(a.Item)
		v.names(false, a.List)
	case *Weakens:
		v.names(false, a.Name)
	case *Rule:
		v.conditions(a.Condition, a.Unless)
	case *RequireEach:
		v.names(true, a.Binding)
		v.names(false, a.List)
		v.conditions(a.Condition)
	case *Assign:
		v.names(true, a.Name)
		v.exprs(a.Value)
	case *Sort:
		v.names(false, a.List)
	case *Compare:
		v.names(false, a.Left, a.Right)
	case *Transform:
		v.names(false, a.List)
		v.exprs(a.By)
	case *PackCall:
		v.exprs(a.Arguments...)
	}
}

func (v *Visitor) conditions(conditions ...*Condition) {
	for _, condition := range conditions {
		if condition == nil {
			continue
		}
		for _, group := range condition.Groups {
			for _, test := range group {
				if v.Test != nil {
					v.Test(test)
				}
				v.exprs(test.Subject, test.Tolerance, test.Operand)
				v.names(false, test.Predicate)
			}
		}
	}
}

func (v *Visitor) exprs(exprs ...Expr) {
	for _, expr := range exprs {
		if expr != nil && v.Expr != nil {
			v.Expr(expr)
		}
		switch e := expr.(type) {
		case *Word:
			v.names(false, e.Name)
		case *Field:
			v.names(false, e.Record)
		case *Extreme:
			v.names(false, e.List)
		case *Arithmetic:
			v.exprs(e.Operands...)
		case *List:
			v.exprs(e.Items...)
		case *Record:
			v.exprs(e.Values...)
		case *Capture:
			v.action(e.Action)
		}
	}
}
