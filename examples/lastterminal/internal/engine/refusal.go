package engine

import (
	"fmt"
	"time"
)

// The codes of refusals.
const (
	PrerequisiteNotMet = "PREREQUISITE_NOT_MET"
	NotFound           = "NOT_FOUND"
	WrongCode          = "WRONG_CODE"
	WrongSequence      = "WRONG_SEQUENCE"
	CoolingDown        = "RATE_LIMITED"
)

// A Refusal is a move that the rules do not allow. It loses no progress.
type Refusal struct {
	Code, Message string
	// Wait is how long a lock will ignore answers, in whole seconds.
	Wait int
}

func (r *Refusal) Error() string { return r.Message }

func refuse(code, format string, args ...any) *Refusal {
	return &Refusal{Code: code, Message: fmt.Sprintf(format, args...)}
}

const (
	freeGuesses = 5
	longestWait = 60 * time.Second
)

// A guard slows guessing at one lock: past a few wrong answers, each doubles a wait.
type guard struct {
	Wrong int
	Until time.Time
}

func (g *guard) check(right bool, wrong *Refusal) error {
	if left := time.Until(g.Until); left > 0 {
		seconds := int((left + time.Second - 1) / time.Second)
		return &Refusal{CoolingDown, fmt.Sprintf("Too many wrong answers. The lock ignores all for %d s. The answer can be found, so do not guess.", seconds), seconds}
	}
	if right {
		return nil
	}
	if g.Wrong++; g.Wrong > freeGuesses {
		g.Until = time.Now().Add(min(time.Second<<min(g.Wrong-freeGuesses, 10), longestWait))
	}
	return wrong
}
