package conformance

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const (
	module     = "github.com/limn-lang/limn/"
	apiListing = "testdata/api.txt"
)

var extendAPI = flag.Bool("extend-api", false, "add new exported names to "+apiListing)

// Whatever is exported is promised for good, so the listing only ever grows, and only on purpose.
func TestExportedAPI(t *testing.T) {
	trackSources()
	data, err := os.ReadFile(apiListing)
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
	current := exportedAPI(t)
	for _, entry := range listed {
		if !slices.Contains(current, entry) {
			t.Errorf("gone or changed: %s", entry)
		}
	}
	added := slices.DeleteFunc(current, func(entry string) bool { return slices.Contains(listed, entry) })
	if *extendAPI {
		all := slices.Sorted(slices.Values(slices.Concat(listed, added)))
		if err := os.WriteFile(apiListing, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, entry := range added {
		t.Errorf("not listed; unexport it, or promise it with -extend-api: %s", entry)
	}
}

// exportedAPI describes each exported name of the public packages, from the compiler's export data.
func exportedAPI(t *testing.T) []string {
	output, err := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", "../lang/...", "../pack/...", "../runtime/...", "../contracts/...").Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	exports := map[string]string{}
	for line := range strings.Lines(string(output)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = file
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	api := apiWriter{aliases: map[string]string{}}
	var objects []types.Object
	for path := range exports {
		if !strings.HasPrefix(path, module) || strings.Contains(path, "/internal/") {
			continue
		}
		p, err := compiled.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range p.Scope().Names() {
			if object := p.Scope().Lookup(name); object.Exported() {
				objects = append(objects, object)
				api.noteAlias(object)
			}
		}
	}
	for _, object := range objects {
		api.describe(object)
	}
	return api.entries
}

// apiWriter spells a type that has moved to an internal package by the alias that it left behind.
type apiWriter struct {
	aliases map[string]string
	entries []string
}

func packageName(p *types.Package) string { return p.Name() }

func (a *apiWriter) noteAlias(object types.Object) {
	if name, ok := object.(*types.TypeName); ok && name.IsAlias() {
		if target := types.Unalias(name.Type()); strings.Contains(target.String(), "/internal/") {
			a.aliases[types.TypeString(target, packageName)] = name.Pkg().Name() + "." + name.Name()
		}
	}
}

func (a *apiWriter) spell(t types.Type) string {
	if signature, ok := t.(*types.Signature); ok {
		return "func" + a.spellAll(signature.Params(), signature.Variadic()) + " " + a.spellAll(signature.Results(), false)
	}
	text := types.TypeString(t, packageName)
	for internal, public := range a.aliases {
		if before, ok := strings.CutSuffix(text, internal); ok {
			return before + public
		}
	}
	return text
}

// spellAll leaves out the names of parameters, which a caller cannot depend on.
func (a *apiWriter) spellAll(tuple *types.Tuple, variadic bool) string {
	var parts []string
	for v := range tuple.Variables() {
		parts = append(parts, a.spell(v.Type()))
	}
	if variadic {
		parts[len(parts)-1] = "..." + strings.TrimPrefix(parts[len(parts)-1], "[]")
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

func (a *apiWriter) add(format string, args ...any) {
	a.entries = append(a.entries, strings.TrimSuffix(fmt.Sprintf(format, args...), " ()"))
}

func (a *apiWriter) describe(object types.Object) {
	name := object.Pkg().Name() + "." + object.Name()
	switch object := object.(type) {
	case *types.Const:
		a.add("%s const %s = %s", name, a.spell(object.Type()), object.Val().ExactString())
	case *types.TypeName:
		a.describeType(name, types.Unalias(object.Type()))
	default:
		a.add("%s %s", name, a.spell(object.Type()))
	}
}

func (a *apiWriter) describeType(name string, t types.Type) {
	if types.Comparable(t) {
		a.add("%s comparable", name)
	}
	methods := types.NewMethodSet(types.NewPointer(t))
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		a.add("%s struct", name)
		for field := range underlying.Fields() {
			if field.Exported() {
				a.add("%s.%s field %s", name, field.Name(), a.spell(field.Type()))
			}
		}
	case *types.Interface:
		// One more method would break whoever implements it.
		a.add("%s interface of %d", name, underlying.NumMethods())
		methods = types.NewMethodSet(t)
	default:
		a.add("%s type %s", name, a.spell(underlying))
	}
	for method := range methods.Methods() {
		if method.Obj().Exported() {
			a.add("%s.%s %s", name, method.Obj().Name(), a.spell(method.Type()))
		}
	}
}
