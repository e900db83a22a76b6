package webmcp

import (
	"fmt"
	"os"
	"runtime"
	"strings"
)

// A bad declaration is a panic, which stops a server at start-up. webmcp-gen wants them all in one run,
// so it names a file in this variable, and each is then written there and skipped.
const faultsVariable = "WEBMCP_GEN_FAULTS"

// must panics if a declaration is bad.
func must(declaredBy string, err error) {
	if err == nil {
		return
	}
	message := fmt.Sprintf("webmcp: %s: %v", declaredBy, err)
	file, err := os.OpenFile(os.Getenv(faultsVariable), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		panic(message)
	}
	_, _ = fmt.Fprintf(file, "%s: %s\n", placeOfDeclaration(), strings.TrimPrefix(message, "webmcp: ")) // the generator fails in any case
	_ = file.Close()
	panic(reportedFault(message))
}

// mustOption returns an option, or panics if its arguments are bad. For the generator, it then returns
// one that skips each declaration that it is given to.
func mustOption(name string, err error, option ToolOption) (checked ToolOption) {
	checked = func(*tool) { panic(reportedFault(name)) }
	defer skipIfReported()
	must(name, err)
	return option
}

// A reportedFault is the panic of a declaration that the generator has been told of.
type reportedFault string

// skipIfReported, when deferred, lets the generator go on to the next declaration.
func skipIfReported() {
	if os.Getenv(faultsVariable) == "" {
		return
	}
	if cause := recover(); cause != nil {
		if _, isReported := cause.(reportedFault); !isReported {
			panic(cause)
		}
	}
}

// placeOfDeclaration returns the file and line of the application's call, and of that one's caller,
// since the first may be in a helper that declares many tools.
func placeOfDeclaration() string {
	counters := make([]uintptr, 32)
	frames := runtime.CallersFrames(counters[:runtime.Callers(1, counters)])
	own, _ := frames.Next()
	thisPackage := strings.TrimSuffix(own.Function, "placeOfDeclaration")
	frame, more := frames.Next()
	for more && strings.HasPrefix(frame.Function, thisPackage) {
		frame, more = frames.Next()
	}
	place := fmt.Sprintf("%s:%d", frame.File, frame.Line)
	if caller, _ := frames.Next(); caller.Function != "" && !strings.HasPrefix(caller.Function, "reflect.") && !strings.HasPrefix(caller.Function, "runtime.") {
		place += fmt.Sprintf(" (called from %s:%d)", caller.File, caller.Line)
	}
	return place
}
