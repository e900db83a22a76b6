package engine

import (
	"maps"
	"slices"
	"strings"
	"time"
)

// try checks an answer at a lock, and opens it if that is right.
func (p Player) try(system System, right bool, wrong *Refusal, achievement string) error {
	if err := p.guards[system].check(right, wrong); err != nil {
		p.did("was refused at " + string(system))
		return err
	}
	p.opened[system] = true
	p.achieved(achievement)
	return nil
}

// alreadyOpen ends a move at a lock that takes no more answers, right or wrong.
func (p Player) alreadyOpen(system System) Outcome {
	return p.did(string(system) + " is already open; nothing was tried")
}

// UnlockSecurity enters a code on the security keypad.
func (p Player) UnlockSecurity(code string) (Outcome, error) {
	p.enter(Security)
	if p.opened[Security] {
		return p.alreadyOpen(Security), nil
	}
	wrong := refuse(WrongCode, "That is not the override. %s", p.nextForSecurity())
	if err := p.try(Security, code == p.override, wrong, "unlocked security"); err != nil {
		return Outcome{}, err
	}
	p.note("Security override: " + code)
	return p.did("security unlocked"), nil
}

// RestorePower throws the switches in order.
func (p Player) RestorePower(sequence []Switch) (Outcome, error) {
	p.enter(Power)
	if p.opened[Power] {
		return p.alreadyOpen(Power), nil
	}
	wrong := refuse(WrongSequence, "The board tripped and the switches fell back. %s", p.nextForPower())
	if err := p.try(Power, slices.Equal(sequence, p.order), wrong, "restored power"); err != nil {
		return Outcome{}, err
	}
	return p.did("power restored"), nil
}

// OpenArchive releases the archive's seal.
func (p Player) OpenArchive() (Index, error) {
	p.enter(Archive)
	if !p.opened[Power] {
		return Index{}, refuse(PrerequisiteNotMet, "The seal will not release without power. Restore power first.")
	}
	if p.opened[Archive] {
		return Index{p.alreadyOpen(Archive), p.screen.Index.Topics}, nil
	}
	p.opened[Archive] = true
	p.achieved("opened the archive")
	index := Index{Outcome: p.did("archive opened")}
	for _, record := range p.records() {
		index.Topics = append(index.Topics, strings.ToLower(record.Title))
	}
	slices.Sort(index.Topics)
	p.screen.Index = &index
	return index, nil
}

// UnlockExit enters a code at the door, and wins the game if it is right.
func (p Player) UnlockExit(code string) (Ending, error) {
	p.enter(Exit)
	if p.opened[Exit] {
		ending := *p.screen.Ending
		ending.Outcome = p.alreadyOpen(Exit)
		return ending, nil
	}
	if missing := p.locked(Security, Power, Archive); len(missing) > 0 {
		return Ending{}, refuse(PrerequisiteNotMet, "The door's bolts are still shut. Open these first: %s.", strings.Join(missing, ", "))
	}
	wrong := refuse(WrongCode, "That is not the exit's code. %s", p.nextForExit())
	if err := p.try(Exit, code == p.exitCode(), wrong, "opened the exit"); err != nil {
		return Ending{}, err
	}
	p.screen.Ending = &Ending{
		Outcome: p.did("exit open: you have escaped"), Epilogue: epilogue, Seconds: int(time.Since(p.began).Seconds()),
		Milestones: slices.Clone(p.milestones), Moves: maps.Clone(p.moves),
	}
	return *p.screen.Ending, nil
}
