package cli

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// refuseRepeats makes it an error to give two values to a flag that holds one text,
// where pflag would drop the first. A flag that only tunes a run can still be
// overridden, as after a shell alias.
func refuseRepeats(cmd *cobra.Command) {
	guard := func(flag *pflag.Flag) {
		if flag.Value.Type() == "string" && flag.Name != "format" && flag.Name != "today" {
			flag.Value = &singleValue{Value: flag.Value}
		}
	}
	cmd.Flags().VisitAll(guard)
	cmd.Root().PersistentFlags().VisitAll(guard)
}

type singleValue struct {
	pflag.Value
	given bool
}

func (v *singleValue) Set(value string) error {
	if v.given && value != v.String() {
		return fmt.Errorf("it takes one value, and already has %q", v.String())
	}
	v.given = true
	return v.Value.Set(value)
}
