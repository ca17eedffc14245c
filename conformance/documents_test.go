package conformance

// These are the parts of limn's JSON that the tests read. They are declared
// apart from the code that writes it, so that renaming a field there fails here.

type itemDocument struct {
	Text string
	From string `json:"inherited_from"`
}

type statusDocument struct {
	Contract   struct{ Decisions, Questions, Corrections []itemDocument }
	NextAction string       `json:"next_action"`
	NextStep   stepDocument `json:"next_step"`
}

type stepDocument struct {
	ActionID          string `json:"action_id"`
	Command, Category string
	Alternatives      []struct{ Command string }
}

type citationDocument struct{ Verdict, Basis string }

type hitDocument struct {
	citationDocument
	Kind, Text, Name, Path, Note string
	Line                         int
	SessionID                    string `json:"session_id"`
	Statements                   []string
}

type recallDocument struct{ Hits []hitDocument }

type sourceDocument struct{ Type, Name, Path, Hash, Pin string }

type provenanceDocument struct {
	RunID          string           `json:"run_id"`
	PromptHash     string           `json:"prompt_hash"`
	ContextSources []sourceDocument `json:"context_sources"`
	Unhashed       []string         `json:"unhashed_sources"`
	PayloadDigest  string           `json:"payload_digest"`
	HashPrev       string           `json:"hash_prev"`
	Hash           string
	Sequence       int
	Chained        bool
}

type evidenceDocument struct{ Provenance provenanceDocument }
