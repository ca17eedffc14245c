// Command limn runs, checks and keeps session contracts.
package main

import (
	"os"

	"github.com/limn-lang/limn/cmd/limn/internal/cli"
	"github.com/limn-lang/limn/cmd/limn/internal/hook"
)

func main() {
	args := os.Args[1:]
	if hook.Claims(args) {
		os.Exit(hook.Main(args))
	}
	os.Exit(cli.Main(args))
}
