package mcp

import (
	"encoding/json"
	"slices"

	"github.com/sourcegraph/jsonrpc2"
)

// statelessVersion has no handshake: each request names it.
const statelessVersion = "2026-07-28"

const codeUnsupportedVersion = -32022

// versions lists those that limn speaks, newest first.
func versions() []string {
	return []string{statelessVersion, "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}
}

// negotiate answers a handshake with the client's version if limn has it, and else the newest that has a handshake.
func negotiate(wanted string) string {
	offered := versions()[1:]
	return offered[max(0, slices.Index(offered, wanted))]
}

// params has what limn reads of any request's parameters.
type params struct {
	Meta struct {
		Version string `json:"io.modelcontextprotocol/protocolVersion"`
	} `json:"_meta"`
	Version   string                     `json:"protocolVersion"`
	Name      string                     `json:"name"`
	Arguments map[string]json.RawMessage `json:"arguments"`
	RequestID *jsonrpc2.ID               `json:"requestId"`
}

type implementation struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type capabilities struct {
	Tools struct{} `json:"tools"`
}

type resultMeta struct {
	Server       *implementation `json:"io.modelcontextprotocol/serverInfo,omitempty"`
	Subscription *jsonrpc2.ID    `json:"io.modelcontextprotocol/subscriptionId,omitempty"`
}

type stamp struct {
	Type string      `json:"resultType,omitempty"`
	Meta *resultMeta `json:"_meta,omitempty"`
}

type cacheable struct {
	stamp
	TTL   int    `json:"ttlMs"`
	Scope string `json:"cacheScope"`
}

type initializeResult struct {
	Version      string          `json:"protocolVersion"`
	Capabilities capabilities    `json:"capabilities"`
	Server       *implementation `json:"serverInfo"`
	Instructions string          `json:"instructions"`
}

type discoverResult struct {
	cacheable
	Versions     []string     `json:"supportedVersions"`
	Capabilities capabilities `json:"capabilities"`
	Instructions string       `json:"instructions"`
}

type unsupportedVersion struct {
	Supported []string `json:"supported"`
	Requested string   `json:"requested"`
}

type acknowledgement struct {
	Meta          resultMeta `json:"_meta"`
	Notifications struct{}   `json:"notifications"`
}

// listResult has one of its lists.
type listResult struct {
	cacheable
	Tools     []tool     `json:"tools,omitzero"`
	Prompts   []struct{} `json:"prompts,omitzero"`
	Resources []struct{} `json:"resources,omitzero"`
	Templates []struct{} `json:"resourceTemplates,omitzero"`
}

type callResult struct {
	stamp
	Content []textContent `json:"content"`
	IsError bool          `json:"isError,omitempty"`
}

type textContent struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type annotations struct {
	ReadOnly    bool `json:"readOnlyHint"`
	Destructive bool `json:"destructiveHint"`
	Idempotent  bool `json:"idempotentHint"`
	OpenWorld   bool `json:"openWorldHint"`
}
