// Package sdp writes the JSON documents of SDP, a protocol by which programs that
// coordinate agents exchange decisions, reviews, next steps and evidence.
package sdp

import "strings"

// Version is the revision of the formats that the documents follow.
const Version = "v1.0"

// The gates, which are the types of a runtime decision.
const (
	GateEvidence = "evidence.validity"
	GateQuality  = "quality.gate"
	gateApproval = "security.approval"
)

// GateOf returns the gate that a diagnostic's rule belongs to.
func GateOf(rule string) string {
	if strings.HasSuffix(rule, "-citation") {
		return GateEvidence
	}
	return GateQuality
}
