package lang

import (
	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// This file is the grammar of Liminate. Matching is greedy and never backs up.
//
// The grammar sees the class of each token and the spelling of keywords, but no
// names or values; a captured token is only an index into the line. It accepts a
// little too much: build.go rejects what depends on context, such as `choose`
// inside `each`.
//
// Building a production costs more than a short contract takes to run, so the
// rarer ones are lazy, behind a lookahead.
//
// Join is `and` before a verb; And and Or are those words anywhere else.
// 'composition':Word and 'predicate':Word are names so defined by earlier lines.

// extent is filled in by participle with the indexes of a production's tokens.
type extent struct{ Pos, EndPos lexer.Position }

type sequenceSyntax struct {
	First statementSyntax      `parser:"@@"`
	Rest  []lazy[joinedSyntax] `parser:"( (?= 'and' | 'then' ) @@ )*"`
}

type joinedSyntax struct {
	Then      bool                  `parser:"( @'then' | 'and' ) (?= Verb | PackVerb | 'inherited' )"`
	Statement lazy[statementSyntax] `parser:"@@"`
}

type statementSyntax struct {
	extent
	Marked *lazy[markedSyntax] `parser:"(?= 'starting' | 'until' | 'inherited' ) @@"`
	Plain  *coreSyntax         `parser:"| @@"`
}

type markedSyntax struct {
	Starting  *lexer.Token      `parser:"( 'starting' @( Date | String ) )?"`
	Until     *lexer.Token      `parser:"( 'until' @( Date | String ) )?"`
	Inherited *lazy[coreSyntax] `parser:"( 'inherited' @@"`
	From      *lexer.Token      `parser:"  ( 'from' @Word )?"`
	Plain     *lazy[coreSyntax] `parser:"| @@ )"`
}

type coreSyntax struct {
	Phrase *phraseSyntax       `parser:"( @@"`
	Define *lazy[defineSyntax] `parser:"| 'define' @@"`
	Call   *lazy[callSyntax]   `parser:"| @@ )"`
	Reason *lexer.Token        `parser:"( 'because' @String )?"`
}

type callSyntax struct {
	Name     lexer.Token  `parser:"@'composition':Word"`
	Argument *lexer.Token `parser:"( 'from' @( Number | Date | String | Word ) )?"`
}

type defineSyntax struct {
	Name lexer.Token           `parser:"@Word ':'"`
	Body lazy[conditionSyntax] `parser:"@@"`
}

type headerSyntax struct {
	Inherited *lazy[guardedSyntax] `parser:"( 'inherited' 'when' @@"`
	From      *lexer.Token         `parser:"  ( 'from' @Word )?"`
	Plain     *lazy[guardedSyntax] `parser:"| 'when' @@ ) ':'?"`
}

// Verbs.

// phraseSyntax is a verb, and then the production that operands names for it.
type phraseSyntax struct {
	verb     lexer.Token
	operands participle.Parseable // nil for `finish`
}

func operands(verb, next string) participle.Parseable {
	switch verb {
	case "remember":
		if next == "how" {
			return new(lazy[recipeSyntax])
		}
		return new(lazy[bindingSyntax])
	case "add":
		return new(lazy[addSyntax])
	case "remove":
		return new(lazy[removeSyntax])
	case "show":
		return new(lazy[showSyntax])
	case "require", "forbid", "permit", "expect":
		if verb == "require" && next == "each" {
			return new(lazy[forAllSyntax])
		}
		return new(lazy[guardedSyntax])
	case "filter", "keep":
		return new(lazy[selectSyntax])
	case "count", "sum":
		return new(lazy[totalSyntax])
	case "gather":
		return new(lazy[gatherSyntax])
	case "each":
		return new(lazy[eachSyntax])
	case "choose":
		return new(lazy[chooseSyntax])
	case "weakens":
		return new(lazy[weakensSyntax])
	case "assign":
		return new(lazy[assignSyntax])
	case "sort":
		return new(lazy[sortSyntax])
	case "compare":
		return new(lazy[compareSyntax])
	case "transform":
		return new(lazy[transformSyntax])
	case "finish":
		return nil
	default:
		return &packSyntax{signature: verb}
	}
}

type recipeSyntax struct {
	Name      lexer.Token          `parser:"'how' 'to' @Word"`
	Parameter *lexer.Token         `parser:"( 'from' @Word )?"`
	Body      lazy[sequenceSyntax] `parser:"':' @@"`
}

type bindingSyntax struct {
	Descriptor []lexer.Token       `parser:"@( ( Article | Word )+ )?"`
	Name       lexer.Token         `parser:"'called' @Word"`
	Fields     []lazy[fieldSyntax] `parser:"( 'with' ( (?= Word 'as' ) @@ ( And @@ )*"`
	Items      []lazy[sumSyntax]   `parser:"         | @@ ( And @@ )* )"`
	From       *lazy[originSyntax] `parser:"| 'from' @@ | EOF )"`
}

type originSyntax struct {
	Phrase *phraseSyntax     `parser:"  @@"`
	Call   *lazy[callSyntax] `parser:"| @@"`
	Value  *lazy[sumSyntax]  `parser:"| @@"`
}

type fieldSyntax struct {
	Name  lexer.Token     `parser:"@Word 'as'"`
	Value lazy[sumSyntax] `parser:"@@"`
}

type showSyntax struct {
	Extreme *lazy[extremeSyntax] `parser:"Article? (?= EOF | Join | Word | String | 'each' | 'highest' | 'lowest' ) ( (?= 'highest' | 'lowest' ) @@"`
	Literal *lexer.Token         `parser:"| @( String | 'each' )"`
	Name    *lexer.Token         `parser:"| @Word"`
	Record  *lexer.Token         `parser:"  ( 'of' @Word"`
	More    []lexer.Token        `parser:"  | @( ( (?= And Word ) And Word )+ ) )? )?"`
}

type selectSyntax struct {
	List  lexer.Token           `parser:"Article? @Word"`
	Where lazy[conditionSyntax] `parser:"'where' @@"`
}

type totalSyntax struct {
	List lexer.Token `parser:"Article? @Word"`
}

type gatherSyntax struct {
	Name lexer.Token  `parser:"Article? @Word"`
	From lexer.Token  `parser:"'from' @Number"`
	To   lexer.Token  `parser:"'to' @Number"`
	Step *lexer.Token `parser:"( 'by' @Number )?"`
}

type eachSyntax struct {
	List lexer.Token           `parser:"Article? @Word"`
	Body lazy[statementSyntax] `parser:"@@"`
}

type chooseSyntax struct {
	Branches  []branchSyntax        `parser:"'if' @@ ( (?= 'otherwise' 'if' ) 'otherwise' 'if' @@ )*"`
	Otherwise *lazy[sequenceSyntax] `parser:"( 'otherwise' @@ )?"`
}

type branchSyntax struct {
	If   lazy[conditionSyntax] `parser:"@@ ':'"`
	Body lazy[sequenceSyntax]  `parser:"@@"`
}

type addSyntax struct {
	Item lazy[sumSyntax] `parser:"Article? @@"`
	List lexer.Token     `parser:"'to' Article? @Word"`
}

type removeSyntax struct {
	Item lazy[sumSyntax] `parser:"Article? @@"`
	List lexer.Token     `parser:"'from' Article? @Word"`
}

type weakensSyntax struct {
	Name   lexer.Token `parser:"Article? @Word"`
	Period lexer.Token `parser:"'over' @Number"`
}

type forAllSyntax struct {
	Binding lexer.Token           `parser:"'each' @Word"`
	List    lexer.Token           `parser:"'in':Word Article? @Word"`
	Holds   lazy[conditionSyntax] `parser:"@@"`
}

type assignSyntax struct {
	Name  lexer.Token     `parser:"Article? @Word"`
	Value lazy[sumSyntax] `parser:"'to' @@"`
}

type sortSyntax struct {
	List    lexer.Token `parser:"Article? @Word"`
	Field   lexer.Token `parser:"'by' @Word"`
	Reverse bool        `parser:"( 'in':Word @'reverse' | @'reverse' )?"`
}

type compareSyntax struct {
	Left  lexer.Token `parser:"Article? @Word"`
	Right lexer.Token `parser:"'to' Article? @Word"`
}

type transformSyntax struct {
	First lexer.Token     `parser:"Article? @Word"`
	Of    *lexer.Token    `parser:"( 'of' Article? @Word )?"`
	By    lazy[sumSyntax] `parser:"'by' @@"`
}

// Conditions.

type guardedSyntax struct {
	Condition lazy[conditionSyntax]  `parser:"@@"`
	Unless    *lazy[conditionSyntax] `parser:"( 'unless' @@ )?"`
}

type conditionSyntax struct {
	Any []conjunctionSyntax `parser:"@@ ( Or @@ )*"`
}

type conjunctionSyntax struct {
	All []testSyntax `parser:"@@ ( And @@ )*"`
}

type testSyntax struct {
	extent
	Extreme    *lazy[extremeSyntax] `parser:"( (?= 'highest' | 'lowest' ) @@"`
	Subject    *lexer.Token         `parser:"| @'each' | @Word"`
	Record     *lexer.Token         `parser:"  ( 'of' @Word )? )?"`
	Excludes   bool                 `parser:"( @'not'? 'includes'"`
	Element    *lazy[sumSyntax]     `parser:"  @@"`
	Tolerance  *lexer.Token         `parser:"| 'is' ( 'within' @( Number | Word )"`
	Centre     *lazy[sumSyntax]     `parser:"         'of' @@"`
	Not        bool                 `parser:"       | @'not'?"`
	Predicate  *lexer.Token         `parser:"         ( @'predicate':Word"`
	Comparator *lexer.Token         `parser:"         | @( 'above' | 'below' | 'equal to' )"`
	Bound      *lazy[sumSyntax]     `parser:"           @@ )"`
	Same       *lazy[sumSyntax]     `parser:"       | (?! 'highest' | 'lowest' ) @@ ) )"`
}

// Values.

type sumSyntax struct {
	Terms []productSyntax `parser:"@@ ( ( 'plus' | 'minus' ) @@ )*"`
}

type productSyntax struct {
	Factors []atomSyntax `parser:"@@ ( ( 'multiplied by' | 'divided by' ) @@ )*"`
}

type atomSyntax struct {
	Pos     lexer.Position
	Token   *lexer.Token         `parser:"  @String (?! 'of' ) | @( Number | Date | 'each' ) | @Word"`
	Record  *lexer.Token         `parser:"  ( 'of' @Word (?! 'of' ) )?"`
	Extreme *lazy[extremeSyntax] `parser:"| (?= 'highest' | 'lowest' ) @@"`
}

type extremeSyntax struct {
	End   lexer.Token  `parser:"@( 'highest' | 'lowest' )"`
	Field *lexer.Token `parser:"@Word?"`
	List  lexer.Token  `parser:"'of' Article? @Word (?! 'of' )"`
}
