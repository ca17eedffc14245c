// Command limn runs, checks and keeps session contracts.
package main

import (
	"os"

	"github.com/limn-lang/limn/cmd/limn/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:]))
}
