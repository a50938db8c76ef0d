package cuda

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"
	"unsafe"
)

func TestThePTXIsThatOfTheSource(t *testing.T) {
	source, err := os.ReadFile("step.cu")
	if first, _, _ := strings.Cut(ptx, "\n"); err != nil || !strings.Contains(first, fmt.Sprintf("%x", sha256.Sum256(source))) {
		t.Errorf("step.ptx is stale; gen/main.go says how to make it (%v)", err)
	}
}

func TestTheStructsHaveTheKernelsSizes(t *testing.T) {
	for kernel, size := range map[string]uintptr{"ask": unsafe.Sizeof(Term{}), "update": unsafe.Sizeof(Update{})} {
		if want := fmt.Sprintf("%s_param_0[%d]", kernel, size); !strings.Contains(ptx, want) {
			t.Errorf("the PTX has no %s", want)
		}
	}
}
