package model

import "user/db"

type Ticket struct {
	// What is wrong.
	//
	// required: true
	// example: The printer is on fire
	Title    string   `json:"title"`
	State    State    `json:"state"`
	Priority Priority `json:"priority"` // How urgent it is.
	Access   Access   `json:"access"`
	Locale   Locale   `json:"locale"`
	Mode     Mode     `json:"mode"`
	Owner    Owner    `json:"owner"`
	Label    Label    `json:"label"`
	Size     Size     `json:"size"`
	Steps    []struct {
		Text string `json:"text"` // What was done.
	} `json:"steps"`
}

type State string

const (
	Open    State = "open"
	Closed  State = "closed"
	Blocked       = State("blocked")
	Initial       = Open
)

type Priority int

const (
	_ Priority = iota
	Low
	High
	numPriorities
)

type Access uint8

const (
	Read Access = 1 << iota
	Write
)

type Mode int

const Execute, Change, View Mode = 1, 2, 4

type Owner string

const System Owner = "system"

type Locale string

const DefaultLocale Locale = "en"

// A Label is any text.
//
//webmcp:open
type Label string

const Bug, Idea Label = "bug", "idea"

type Size string

const Small, Huge Size = "s", "xl"

func (Size) Enum() []Size { return []Size{Small} }

type Page[T any] struct {
	// The rows of this page.
	Items []T `json:"items"`
}

type Row db.Row
