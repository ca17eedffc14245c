package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Codex keeps its MCP servers in TOML, and a TOML library's writer drops
// comments. So the table is edited by lines, and the parser checks the result.

const serverHeader = "[mcp_servers.limn]"

// storeVariables must be named, or Codex starts the server without them and it
// would write to another store than the hooks.
const storeVariables = `env_vars = ["LIMINATE_CONTRACTS_DIR", "XDG_DATA_HOME"]`

type codexConfig struct {
	Features struct {
		Hooks *bool `toml:"hooks"`
	} `toml:"features"`
	Servers struct {
		Limn *codexServer `toml:"limn"`
	} `toml:"mcp_servers"`
}

type codexServer struct {
	Command string   `toml:"command"`
	Args    []string `toml:"args"`
}

func parseCodexConfig(text string) (config codexConfig, err error) {
	err = toml.Unmarshal([]byte(text), &config)
	var located *toml.DecodeError
	if errors.As(err, &located) {
		line, column := located.Position()
		return config, fmt.Errorf("it is not valid TOML: line %d, column %d: %s", line, column, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return config, err
}

// setCodexServer makes the limn table start the given server, or removes the table if that is nil.
func setCodexServer(text string, server *codexServer) (string, error) {
	config, err := parseCodexConfig(text)
	if err != nil || reflect.DeepEqual(config.Servers.Limn, server) {
		return text, err
	}
	var edited string
	switch {
	case server == nil:
		edited = withoutServerTables(text)
	case config.Servers.Limn == nil:
		edited = appendParagraph(text, serverHeader+"\n"+server.lines()+storeVariables+"\n")
	default:
		edited = withServerLines(text, server.lines())
	}
	config, err = parseCodexConfig(edited)
	if err != nil || !reflect.DeepEqual(config.Servers.Limn, server) || !reflect.DeepEqual(otherSettings(text), otherSettings(edited)) {
		return "", errors.New("its MCP servers are written in a form that limn cannot edit safely; give each a table of its own, as in " + serverHeader)
	}
	return edited, nil
}

func (s codexServer) lines() string {
	args := make([]string, len(s.Args))
	for i, arg := range s.Args {
		args[i] = tomlString(arg)
	}
	return "command = " + tomlString(s.Command) + "\nargs = [" + strings.Join(args, ", ") + "]\n"
}

// tomlString relies on every escape that Go writes in JSON being one of TOML's.
func tomlString(text string) string {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSpace(quoted.String())
}

// otherSettings is everything but limn's table, printed so that nan equals nan.
func otherSettings(text string) string {
	settings := map[string]any{}
	_ = toml.Unmarshal([]byte(text), &settings) // the caller has parsed it
	if servers, ok := settings["mcp_servers"].(map[string]any); ok {
		if delete(servers, "limn"); len(servers) == 0 {
			delete(settings, "mcp_servers")
		}
	}
	return fmt.Sprint(settings)
}

// tableName returns the dotted name in a header line, without quotes and spaces.
func tableName(line string) (name string, isHeader bool) {
	line, isHeader = strings.CutPrefix(strings.TrimSpace(line), "[")
	line, _, _ = strings.Cut(line, "]")
	return strings.NewReplacer(`"`, "", "'", "", " ", "").Replace(line), isHeader
}

func withoutServerTables(text string) string {
	var kept []string
	inside := false
	for line := range strings.Lines(text) {
		if name, isHeader := tableName(line); isHeader {
			inside = strings.HasPrefix(name+".", "mcp_servers.limn.")
			if last := len(kept) - 1; inside && last >= 0 && strings.TrimSpace(kept[last]) == "" {
				kept = kept[:last]
			}
		}
		if content := strings.TrimSpace(line); !inside || content == "" || content[0] == '#' {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "")
}

// withServerLines replaces the table's command and args, and keeps its other keys.
func withServerLines(text, lines string) string {
	var out strings.Builder
	inside, inArray := false, false
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(line, "=")
		name, isHeader := tableName(line)
		switch {
		case inArray:
			inArray = !strings.Contains(line, "]")
		case isHeader:
			out.WriteString(line)
			if inside = name == "mcp_servers.limn"; inside {
				out.WriteString(lines)
			}
		case inside && slices.Contains([]string{"command", "args"}, strings.TrimSpace(key)):
			inArray = strings.HasPrefix(strings.TrimSpace(value), "[") && !strings.Contains(value, "]")
		default:
			out.WriteString(line)
		}
	}
	return out.String()
}

// appendParagraph adds lines to a text, after a blank one.
func appendParagraph(text, lines string) string {
	if text == "" {
		return lines
	}
	return strings.TrimSuffix(text, "\n") + "\n\n" + lines
}
