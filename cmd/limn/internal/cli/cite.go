package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/limn-lang/limn/cmd/limn/internal/render"
	"github.com/limn-lang/limn/contracts"
	"github.com/limn-lang/limn/lang"
	"github.com/limn-lang/limn/lang/phrase"
	"github.com/limn-lang/limn/runtime/cite"
)

type citeFlags struct {
	languageFlags
	contracts.Policy
	quote, in, session string
	json               bool
	format             verdictFormat
}

func (a *app) citeCommand() *cobra.Command {
	var flags citeFlags
	cmd := &cobra.Command{
		Use:   "cite [FILE...]",
		Short: "Check quotations against their real sources",
		Long: `Check every citation in the given contracts, or in a stored one if none is given.
With --quote and --in, check one quotation against any file.`,
		Example: `  limn cite contract.limn
  limn cite --quote "keeps 7 days of events" --in docs/plan.md`,
		ValidArgsFunction: contractFiles,
		RunE: func(cmd *cobra.Command, args []string) error {
			single := cmd.Flags().Changed("quote")
			switch {
			case single != (flags.in != ""):
				return errors.New("--quote and --in go together: give the quotation and the file to look in")
			case single && len(args) > 0, flags.session != "" && (single || len(args) > 0):
				return errors.New("give contracts, --session-id or --quote, but only one of them")
			}
			return a.cite(cmd.Context(), args, &flags)
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&flags.quote, "quote", "", "the `text` to look for")
	cmd.Flags().StringVar(&flags.in, "in", "", "the `file` to look in, or - for stdin")
	cmd.Flags().BoolVar(&flags.Strict, "strict", false, "deny citations that rest only on pasted text or a snapshot")
	cmd.Flags().BoolVar(&flags.AllowStale, "allow-stale", false, "allow citations that held before their file changed")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print the verdicts as one JSON document")
	// main runs the hook before any flag is parsed; this is for the help.
	cmd.Flags().String("hook", "", "judge the reply in this `host`'s event on stdin, as limn hook does")
	storedSessionFlag(cmd, &flags.session)
	flags.format.register(cmd)
	return cmd
}

// checked is the citations of one contract, or why it could not be read.
type checked struct {
	file      *lang.File // nil for --quote
	citations []*contracts.Citation
	contract  *contracts.Contract // kept only for --format
	err       error
}

func (a *app) cite(ctx context.Context, paths []string, flags *citeFlags) error {
	options, err := a.options(&flags.languageFlags)
	if err != nil {
		return err
	}
	w, err := a.workspace()
	if err != nil {
		return err
	}
	var all []checked
	switch {
	case flags.in != "":
		all = []checked{{citations: []*contracts.Citation{contracts.CheckQuote(ctx, flags.quote, flags.in)}}}
	case len(paths) > 0:
		for one, err := range eachFile(paths, func(path string) (checked, error) {
			f, err := a.read(path)
			if err != nil {
				return checked{}, err
			}
			c, err := w.Load(ctx, f, options)
			if err != nil {
				return checked{}, fmt.Errorf("%s: %w", path, err)
			}
			one := checked{file: f, citations: c.Citations}
			if flags.format != "" {
				one.contract = c
			}
			return one, nil
		}) {
			one.err = err
			all = append(all, one)
		}
	default:
		c, err := w.OpenWith(ctx, flags.session, options)
		if errors.Is(err, contracts.ErrNoContract) {
			return fmt.Errorf("%w; name a contract, as in `limn cite FILE`", err)
		} else if err != nil {
			return err
		}
		all = []checked{{file: c.File, citations: c.Citations, contract: c}}
	}
	if flags.format != "" {
		return a.printCheckVerdict(all, paths, flags)
	}
	return a.printCitations(all, flags)
}

type citeDocument struct {
	Schema    string            `json:"schema"`
	Decision  string            `json:"decision"`
	Citations []render.Citation `json:"citations"`
	Errors    []string          `json:"errors,omitempty"`
}

func decision(allowed bool) string {
	if allowed {
		return "allow"
	}
	return "deny"
}

func (a *app) printCitations(all []checked, flags *citeFlags) error {
	document := citeDocument{Schema: "limn.cite/v1", Citations: []render.Citation{}}
	results := render.Printer{W: a.out, Color: render.UseColor(os.Stdout)}
	denied, unreadable := 0, false
	for _, one := range all {
		if one.err != nil {
			a.note("%v", one.err)
			document.Errors, unreadable = append(document.Errors, one.err.Error()), true
		}
		for _, c := range one.citations {
			objection := flags.Objection(c)
			if objection != nil {
				denied++
			}
			unreadable = unreadable || one.file == nil && c.Verdict == cite.Unchecked
			document.Citations = append(document.Citations, render.NewCitation(one.file, c, objection))
			if !flags.json {
				a.printCitation(results, one.file, c, objection)
			}
		}
	}
	document.Decision = decision(denied == 0 && !unreadable)
	if flags.json {
		if err := a.printJSON(document); err != nil {
			return err
		}
	} else if flags.in == "" {
		a.say("%s", summarize(document.Citations, denied))
	}
	if unreadable {
		return exit{code: exitUsage}
	}
	return failedIf(denied > 0)
}

func (a *app) printCitation(results render.Printer, f *lang.File, c *contracts.Citation, objection *lang.Diagnostic) {
	color, where, found := render.Green, "", ""
	if objection != nil {
		color = render.Red
	}
	if f != nil {
		where = fmt.Sprintf("%s:%d: ", f.Name, c.Line)
	}
	switch p := c.Passage; {
	case p == nil || c.Path() == "":
	case p.Page > 0:
		found = fmt.Sprintf(", %s page %d", c.Path(), p.Page)
	default:
		found = fmt.Sprintf(", %s:%d:%d", c.Path(), p.Line, p.Column)
	}
	detail := fmt.Sprintf(" (%s%s)", c.Basis, found)
	if c.Source != "" {
		detail = fmt.Sprintf(` "%s" from %s%s`, phrase.Brief(cite.Spell(c.Quote)), c.Source, detail)
	}
	fmt.Fprintln(a.out, render.Escape(where)+results.Paint(color, string(c.Verdict))+render.Escape(detail))
	if objection != nil {
		a.diagnostics.Diagnostic(f, *objection)
	} else if c.Problem != nil {
		warning := *c.Problem
		warning.Severity = lang.SeverityWarning
		a.diagnostics.Diagnostic(f, warning)
	}
}

func summarize(citations []render.Citation, denied int) string {
	if len(citations) == 0 {
		return "no citations to check"
	}
	verdicts, asserted := map[cite.Verdict]int{}, 0
	for _, c := range citations {
		if verdicts[c.Verdict]++; c.Verdict.Holds() && c.Basis == contracts.BasisAsserted {
			asserted++
		}
	}
	var parts []string
	for _, verdict := range [...]cite.Verdict{cite.Exact, cite.Equivalent, cite.Partial, cite.Absent, cite.Stale, cite.Unchecked} {
		if n := verdicts[verdict]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, verdict))
		}
	}
	summary := fmt.Sprintf("%s: %s; %d denied", phrase.Count(len(citations), "citation"), strings.Join(parts, ", "), denied)
	if asserted > 0 {
		summary += fmt.Sprintf("; %d checked only against pasted text", asserted)
	}
	return summary
}
