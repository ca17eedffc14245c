package pack

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func withVerb(slots, execution string) string {
	return `{"verbs": [{"word": "v", "slots": [` + slots + `], "execution": {` + execution + `}}]}`
}

var malformed = []struct{ json, says string }{
	{"{\n\"name\": }", "not valid JSON near line 2"},
	{`{"name": "x"`, "ends too soon"},
	{`{} {}`, "more follows"},
	{`[]`, "must be a JSON object"},
	{`{"name": 3}`, "`name` must be a string, not a number"},
	{`{"type": "timer"}`, "outside the subset"},
	{`{"type": "clock"}`, "`type` is \"clock\""},
	{`{"script": [], "sequence": []}`, "`sequence` and `script`"},
	{`{"script": [["a", 1], ["b"]]}`, "`script[1]` must be a pair"},
	{`{"declarations": [["a", "int"]]}`, "`declarations[0][1]` is \"int\""},
	{`{"vocabulary": [{"category": "noun"}]}`, "`vocabulary[0].word` is missing"},
	{`{"verbs": {}}`, "`verbs` must be an array"},
	{`{"verbs": [{"word": "v"}]}`, "`verbs[0].execution` is missing"},
	{withVerb(``, `"type": "shout"`), "`verbs[0].execution.type` is \"shout\""},
	{withVerb(`{"name": "a"}, {"name": "b"}`, ``), "`verbs[0].slots[1].connective` is missing"},
	{withVerb(`{"name": "a", "connective": "to"}, {"name": "b", "connective": "to"}`, ``), "an earlier required slot"},
	{withVerb(`{"name": "a", "required": "yes"}`, ``), "`verbs[0].slots[0].required` must be true or false"},
	{withVerb(`{"name": "a"}`, `"type": "substring_check", "check_slot": "a", "against_slot": "b"`), "`verbs[0].execution.against_slot` is \"b\""},
	{withVerb(`{"name": "a"}`, `"type": "set_value", "source_slot": "a"`), "exactly one of `target_name` and `target_slot`"},
	{withVerb(`{"name": "a"}`, `"type": "set_field", "source_slot": "a", "target_name": "r"`), "field_name` is missing"},
	{withVerb(`{"name": "a"}`, `"type": "compare_values"`), "on_mismatch` is missing"},
	{`{"script": [["a", ` + strings.Repeat("[", 2000), "1,000 deep"},
	{"{\"name\": \"caf\xe9\"}", "legacy code page"},
}

func TestMalformedPacksNameTheKey(t *testing.T) {
	for _, c := range malformed {
		if _, err := Parse([]byte(c.json), "p"); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%.80s: got %v, want it to say %q", c.json, err, c.says)
		}
	}
}

func TestScriptsKeepKeyOrderAndSpelling(t *testing.T) {
	p, err := Parse([]byte("\ufeff"+`{"script": [["r", {"z": 3.0, "a": 3}], "[done]", ["late", 1]], "unknown": 1}`), "stem")
	if err != nil || p.Name != "stem" || len(p.Script) != 1 {
		t.Fatalf("got %+v, %v", p, err)
	}
	if value := p.Script[0].Value; !slices.Equal(value.Keys, []string{"z", "a"}) || value.Items[0].Text != "3.0" || value.Items[1].Text != "3" {
		t.Errorf("got %+v", value)
	}
}

func TestSessionIsTheUpstreamPack(t *testing.T) {
	data, err := os.ReadFile("../../shared/corpus/packs/session_pack.json")
	if err != nil {
		t.Skip("../shared is not beside the repository")
	}
	if upstream, err := Parse(data, ""); err != nil || !reflect.DeepEqual(upstream, Session()) {
		t.Errorf("upstream is %+v (%v)", upstream, err)
	}
}

func FuzzParse(f *testing.F) {
	example, err := os.ReadFile("../examples/sensor.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(example))
	for _, c := range malformed {
		f.Add(c.json)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := Parse([]byte(text), "p")
		if (p == nil) == (err == nil) {
			t.Fatalf("got %v and %v", p, err)
		}
		for _, verb := range Vocabulary(packOrNone(p)...).Verbs {
			if verb.Word == "" {
				t.Fatal("a verb without a word was accepted")
			}
		}
	})
}

func packOrNone(p *Pack) []*Pack {
	if p == nil {
		return nil
	}
	return []*Pack{p}
}
