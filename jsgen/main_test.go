package jsgen_test

import (
	"flag"
	"fmt"
	"runtime"
	"testing"
)

func TestMain(m *testing.M) {
	// These tests spend half of their time waiting for a page. The flag -parallel still overrides this.
	if err := flag.Set("test.parallel", fmt.Sprint(runtime.GOMAXPROCS(0)+2)); err != nil {
		panic(err)
	}
	m.Run()
}
