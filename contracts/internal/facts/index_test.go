package facts

import (
	"slices"
	"testing"
)

func TestIndexSurvivesEncodingAndNoticesDamage(t *testing.T) {
	var x Index
	held := &Held{Fact: Fact{Kind: Decision, Text: "tab\there, 東京"}, Origins: []string{"a"}, Reason: "why"}
	for _, id := range []string{"a", "b", "c", "d"} {
		x.Put(Member{ID: id, Changed: 1}, Set{Held: []*Held{held}})
	}
	x.Remove("b")
	data := x.Encode()
	for _, id := range []string{"a", "c", "d"} {
		decoded := DecodeIndex(data)
		if live := decoded.Live(); len(live) != 1 || live[0].Text != held.Text || live[0].Reason != "why" {
			t.Fatalf("with %s still holding it: %+v", id, live)
		}
		for at := range data {
			damaged := slices.Clone(data)
			if damaged[at] ^= 1; DecodeIndex(damaged) != nil || at < len(data)-1 && DecodeIndex(data[:at]) != nil {
				t.Fatalf("damage at byte %d goes unnoticed", at)
			}
		}
		decoded.Remove(id)
		data = decoded.Encode()
	}
	if live := DecodeIndex(data).Live(); len(live) != 0 {
		t.Errorf("with no holder: %+v", live)
	}
}
