package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
)

// version is also that of the Python package, whose build reads this line.
const version = "0.1.0"

// commit is set by the linker in a release and in a wheel.
var commit string

func describeVersion() string {
	info, _ := debug.ReadBuildInfo()
	return fmt.Sprintf("lacuna %s (commit %s, %s, %s/%s)", version, cmp.Or(commit, commitOf(info), "unknown"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// commitOf is what the go command recorded: the revision of a checkout, or else the version of a downloaded module,
// which is a tag or ends in a commit.
func commitOf(info *debug.BuildInfo) string {
	if info == nil {
		return ""
	}
	settings := map[string]string{}
	for _, s := range info.Settings {
		settings[s.Key] = s.Value
	}
	revision, parts := settings["vcs.revision"], strings.Split(info.Main.Version, "-")
	switch {
	case settings["vcs.modified"] == "true":
		return fmt.Sprintf("%.12s-dirty", revision)
	case revision != "":
		return fmt.Sprintf("%.12s", revision)
	case len(parts) > 2:
		return parts[len(parts)-1]
	}
	return strings.TrimPrefix(info.Main.Version, "(devel)")
}
