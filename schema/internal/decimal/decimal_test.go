package decimal_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/gowebmcp/sdk/schema/internal/decimal"
)

func randomNumber(r *rand.Rand) string {
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	return pick("", "-") + pick("0", "1", "3", "10", "25", "1200", "9007199254740993") +
		pick("", "", ".0", ".5", ".050", ".001") + pick("", "", fmt.Sprint("e", r.IntN(7)-3), "E+2", "e-400", "e400")
}

func TestArithmeticAgreesWithExactFractions(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		textA, textB := randomNumber(r), randomNumber(r)
		a, b := decimal.Parse([]byte(textA)), decimal.Parse([]byte(textB))
		exactA, _ := new(big.Rat).SetString(textA)
		exactB, _ := new(big.Rat).SetString(textB)
		if got, want := a.Compare(&b), exactA.Cmp(exactB); got != want {
			t.Fatalf("comparing %s with %s: got %d, want %d", textA, textB, got, want)
		}
		if got, want := string(a.AppendCanonical(nil)) == string(b.AppendCanonical(nil)), exactA.Cmp(exactB) == 0; got != want {
			t.Fatalf("%s and %s have one canonical form: got %v, want %v", textA, textB, got, want)
		}
		if got, want := a.IsInteger(), exactA.IsInt(); got != want {
			t.Fatalf("%s is whole: got %v, want %v", textA, got, want)
		}
		if a.HasPlainForm() && string(a.AppendPlain(nil)) != exactA.RatString() {
			t.Fatalf("%s is written as %s, want %s", textA, a.AppendPlain(nil), exactA.RatString())
		}
		if exactB.Sign() > 0 && b.Digits() <= decimal.MaxDivisorDigits {
			if got, want := a.IsMultipleOf(&b), new(big.Rat).Quo(exactA, exactB).IsInt(); got != want {
				t.Fatalf("%s is a multiple of %s: got %v, want %v", textA, textB, got, want)
			}
		}
	}
}
