package main

import (
	"runtime/debug"
	"testing"
)

func TestCommitOf(t *testing.T) {
	checkout := func(modified string) []debug.BuildSetting {
		return []debug.BuildSetting{{Key: "vcs.revision", Value: "0123456789abcdef0123"}, {Key: "vcs.modified", Value: modified}}
	}
	for _, c := range []struct {
		module   string
		settings []debug.BuildSetting
		want     string
	}{
		{"v0.1.0", checkout("false"), "0123456789ab"},
		{"v0.1.0+dirty", checkout("true"), "0123456789ab-dirty"},
		{"v0.1.1-0.20260102030405-0123456789ab", nil, "0123456789ab"},
		{"v0.2.0-rc1", nil, "v0.2.0-rc1"},
		{"(devel)", nil, ""},
	} {
		if got := commitOf(&debug.BuildInfo{Main: debug.Module{Version: c.module}, Settings: c.settings}); got != c.want {
			t.Errorf("%s: got %q, want %q", c.module, got, c.want)
		}
	}
}
