package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// tokenText is code with what an excerpt may leave out or restyle taken away: line
// breaks, braces, commas, semicolons and quotation marks. One space stands around each token.
type tokenText struct {
	text   string
	starts []int // the offset in text of each line of the file
}

func tokenizeFile(f *file) *tokenText {
	t := &tokenText{}
	var text strings.Builder
	for n := 1; n <= f.lineCount(); n++ {
		t.starts = append(t.starts, text.Len())
		for _, token := range tokens(f.line(n)) {
			text.WriteByte(' ')
			text.WriteString(token)
		}
	}
	t.text = text.String() + " "
	return t
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func tokens(code string) []string {
	var found []string
	for code != "" {
		r, size := utf8.DecodeRuneInString(code)
		if isWordRune(r) {
			size = len(code) - len(strings.TrimLeftFunc(code, isWordRune))
		}
		if !unicode.IsSpace(r) && !strings.ContainsRune("{},;'\"`\\“”‘’", r) {
			found = append(found, code[:size])
		}
		code = code[size:]
	}
	return found
}

// linesOf returns the lines at which some tokens start, up to a number of them.
func (t *tokenText) linesOf(some []string, most int) []int {
	wanted := " " + strings.Join(some, " ") + " "
	var lines []int
	for at := 0; len(lines) < most; at++ {
		skip := strings.Index(t.text[at:], wanted)
		if skip < 0 {
			break
		}
		at += skip
		line, _ := slices.BinarySearch(t.starts, at+1)
		lines = append(lines, line)
	}
	return lines
}

// languageOf returns the family of languages that a fence's tag or a file's ending belongs to, or "".
func languageOf(tag string) string {
	switch tag {
	case "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "javascript", "typescript", "vue", "svelte", "astro":
		return "javascript"
	case "py", "pyi", "python", "ipynb":
		return "python"
	case "rs", "rust":
		return "rust"
	case "rb", "ruby", "erb", "rake":
		return "ruby"
	case "go", "golang", "templ":
		return "go"
	case "c", "h", "cc", "cpp", "cxx", "hpp", "c++":
		return "c"
	case "cs", "csharp":
		return "csharp"
	case "kt", "kts", "kotlin", "gradle", "groovy":
		return "kotlin"
	case "ex", "exs", "elixir", "heex":
		return "elixir"
	case "sh", "bash", "zsh", "shell":
		return "shell"
	case "yml", "yaml":
		return "yaml"
	case "json", "jsonc", "json5", "jsonl":
		return "json"
	case "md", "mdx", "mdc", "markdown":
		return "markdown"
	case "html", "htm", "xml", "jsp", "csproj":
		return "markup"
	case "css", "scss", "less":
		return "css"
	case "tf", "hcl", "terraform":
		return "hcl"
	case "java", "scala", "swift", "dart", "php", "lua", "sql", "toml", "ini", "proto", "zig", "nix", "hs", "clj", "R",
		"txt", "rst", "adoc", "tex", "pdf", "docx", "csv", "tsv", "limn", "mod", "lock", "prisma", "graphql", "ps1", "properties":
		return strings.ToLower(tag)
	}
	return ""
}
