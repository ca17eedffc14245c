package conformance

import (
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"testing"
)

// tool returns the path of a program, or skips the test if it is missing, older than major.minor or broken.
func tool(t testing.TB, name string, major, minor int) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skipf("%s is not on PATH", name)
	}
	said, err := exec.Command(path, "--version").CombinedOutput()
	version := regexp.MustCompile(`(\d+)\.(\d+)`).FindStringSubmatch(string(said))
	if err != nil || version == nil {
		t.Skipf("%s does not give its version: %v: %.200s", path, err, said)
	}
	hasMajor, _ := strconv.Atoi(version[1])
	hasMinor, _ := strconv.Atoi(version[2])
	if slices.Compare([]int{hasMajor, hasMinor}, []int{major, minor}) < 0 {
		t.Skipf("%s is version %s, and this test needs %d.%d or later", path, version[0], major, minor)
	}
	return path
}
