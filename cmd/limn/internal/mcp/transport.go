package mcp

import (
	"context"
	"io"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// drainLimit bounds the wait for a request that is slow to be answered.
const drainLimit = 5 * time.Second

// transport answers the requests that it has read before it reports the end of
// its input. The SDK would drop them, and with them what a script has piped in.
type transport struct {
	in  io.Reader
	out io.Writer
}

func (t transport) Connect(ctx context.Context) (sdk.Connection, error) {
	inner, err := (&sdk.IOTransport{Reader: io.NopCloser(t.in), Writer: nopCloser{t.out}}).Connect(ctx)
	return &connection{Connection: inner}, err
}

type nopCloser struct{ io.Writer }

func (nopCloser) Close() error { return nil }

type connection struct {
	sdk.Connection
	unanswered atomic.Int64
}

func (c *connection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		c.unanswered.Add(1)
	}
	for began := time.Now(); err != nil && c.unanswered.Load() > 0 && time.Since(began) < drainLimit; {
		time.Sleep(time.Millisecond)
	}
	return message, err
}

func (c *connection) Write(ctx context.Context, message jsonrpc.Message) error {
	if _, ok := message.(*jsonrpc.Response); ok {
		defer c.unanswered.Add(-1)
	}
	return c.Connection.Write(ctx, message)
}
