package hook

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// runsGitCommit reports whether a command line would run `git commit`, as
// opposed to mentioning it.
func runsGitCommit(line string) bool {
	return strings.Contains(line, "commit") && anyCommand(line, 0, func(program string, args []string) bool {
		return program == "git" && isCommit(args)
	})
}

// runsLimn reports whether a command line would run limn.
func runsLimn(line string) bool {
	return strings.Contains(line, "limn") && anyCommand(line, 0, func(program string, _ []string) bool { return program == "limn" })
}

func isCommit(args []string) bool {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; arg {
		case "-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source":
			i++
		case "-h", "--help":
			return false
		default:
			if !strings.HasPrefix(arg, "-") {
				harmless := len(args) > i+1 && slices.Contains([]string{"-h", "--help", "--dry-run"}, args[i+1])
				return arg == "commit" && !harmless
			}
		}
	}
	return false
}

type commandTest func(program string, args []string) bool

const (
	maxScriptDepth = 4
	// The parser recurses on brackets, and a stack overflow cannot be recovered from.
	maxBrackets = 10_000
)

// anyCommand reports whether some simple command of a script passes the test.
func anyCommand(script string, depth int, test commandTest) bool {
	if depth > maxScriptDepth {
		return false
	}
	if strings.Count(script, "(")+strings.Count(script, "{") > maxBrackets {
		return anyRoughCommand(script, depth, test)
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return anyRoughCommand(script, depth, test)
	}
	found := false
	syntax.Walk(file, func(node syntax.Node) bool {
		if statement, ok := node.(*syntax.Stmt); ok && !found {
			found = statementMatches(statement, depth, test)
		}
		return !found
	})
	return found
}

func statementMatches(statement *syntax.Stmt, depth int, test commandTest) bool {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return false
	}
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		words[i] = literal(word.Parts)
	}
	for _, redirect := range statement.Redirs {
		if redirect.Hdoc != nil && isShell(programName(words[0])) && anyCommand(literal(redirect.Hdoc.Parts), depth+1, test) {
			return true
		}
	}
	return commandMatches(words, depth, test)
}

// literal is a word without its quotes. Whatever the shell would expand becomes "$".
func literal(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(strings.ReplaceAll(part.Value, `\"`, `"`))
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(literal(part.Parts))
		default:
			text.WriteString("$")
		}
	}
	return text.String()
}

// anyRoughCommand splits what is not POSIX shell, such as PowerShell, at the
// separators outside quotes.
func anyRoughCommand(script string, depth int, test commandTest) bool {
	var words []string
	var word strings.Builder
	var quote rune
	for _, r := range script + "\n" {
		switch {
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote != 0 || !strings.ContainsRune(" \t\r\n;&|(){}", r):
			word.WriteRune(r)
		default:
			if word.Len() > 0 {
				words = append(words, word.String())
				word.Reset()
			}
			if r != ' ' && r != '\t' {
				if commandMatches(words, depth, test) {
					return true
				}
				words = nil
			}
		}
	}
	return commandMatches(words, depth, test)
}

// commandMatches looks through the programs that only start another.
func commandMatches(words []string, depth int, test commandTest) bool {
	if len(words) == 0 {
		return false
	}
	program, args := programName(words[0]), words[1:]
	switch {
	case program == "eval":
		return anyCommand(strings.Join(args, " "), depth+1, test)
	case isShell(program):
		flag := slices.IndexFunc(args, isScriptFlag)
		return flag >= 0 && anyCommand(strings.Join(args[flag+1:], " "), depth+1, test)
	case isWrapper(program):
		for len(args) > 0 && (isWrapper(programName(args[0])) || !isProgram(args[0])) {
			if slices.Contains([]string{"-u", "-g", "-C", "-s", "-I"}, args[0]) && len(args) > 2 {
				args = args[1:] // its value is no program either
			}
			args = args[1:]
		}
		return commandMatches(args, depth, test)
	}
	return test(program, args)
}

// isProgram is false for a wrapper's flags, assignments and numbers.
func isProgram(word string) bool {
	return word != "" && !strings.ContainsAny(word[:1], "-0123456789") && !strings.Contains(word, "=")
}

func programName(word string) string {
	return strings.TrimSuffix(strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:]), ".exe")
}

func isShell(program string) bool {
	return slices.Contains([]string{"sh", "bash", "zsh", "dash", "ksh", "fish", "pwsh", "powershell", "cmd"}, program)
}

func isScriptFlag(arg string) bool {
	arg = strings.ToLower(arg)
	return arg == "/c" || arg == "-command" || len(arg) <= 4 && strings.HasPrefix(arg, "-") && strings.Contains(arg, "c")
}

func isWrapper(program string) bool {
	return slices.Contains([]string{"env", "sudo", "doas", "command", "exec", "nice", "nohup", "time", "timeout", "xargs", "stdbuf"}, program)
}
