package idempotency

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestBothWaysOfSortingAgree(t *testing.T) {
	names := []string{`""`, `"a"`, `"a b"`, `"a!"`, `"ab"`, `"B"`, `","`, `"}"`, `"\u0063"`, "\"\uffff\"", `"😀"`}
	values := []string{`1`, `-1.50e+3`, `null`, `""`, `"a, {b]: <é>"`, "\"\u2028\x7f\"", `[]`, `[[1,"]"],2]`, `"\""`, `[{"b":1,"a":2}]`, `{}`, ` true`}
	random, flat := rand.New(rand.NewPCG(1, 2)), 0
	for range 5000 {
		var members []string
		for _, i := range random.Perm(len(names))[:random.IntN(5)] {
			members = append(members, names[i]+":"+values[random.IntN(len(values))])
		}
		input := []byte("{" + strings.Join(members, ",") + []string{"}", "}", "}", "}\n"}[random.IntN(4)])
		if got, want := string(appendSortedValid(nil, input)), string(appendSorted(nil, input)); got != want {
			t.Fatalf("%s gave %s; want %s", input, got, want)
		}
		if _, ok := splitFlatObject(nil, input); ok {
			flat++
		}
	}
	if flat < 500 {
		t.Errorf("only %d inputs took the short way", flat)
	}
}

func TestALargeInputHasTheDigestOfItsSortedText(t *testing.T) {
	long := strings.Repeat("é<", largeValue)
	input := []byte(` { "z": [1.0, {"b":"` + long + `", "a":"\u0041"}, "` + long + `\/"], "\uff5e": {}, "😀": null, "\u0061": {"y":1, "x":2} } `)
	if digestOfValid([]byte("key"), input) != digestOf(appendSorted([]byte("key"), input)) {
		t.Error("the digests differ")
	}
}
