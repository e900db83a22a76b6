package main

import (
	"context"
	"fmt"

	"github.com/gowebmcp/sdk/webmcp"
)

// A Category is what the money was for.
type Category string

// The categories.
const (
	Travel   Category = "travel"
	Meals    Category = "meals"
	Supplies Category = "supplies"
)

// An Expense is one thing that the person has paid for.
type Expense struct {
	ID       int      `json:"id"`
	Title    string   `json:"title"`
	Cents    int      `json:"cents"`
	Category Category `json:"category"`
}

// A Report is all of one person's expenses.
type Report struct {
	Expenses []Expense        `json:"expenses"` // The newest is first.
	Totals   map[Category]int `json:"totals"`   // In cents.
}

// List the person's expenses, with the total for each category.
type ListExpenses struct {
	webmcp.Tool `name:"list_expenses" hints:"readonly"`
}

// Read one expense.
type GetExpense struct {
	webmcp.Tool `name:"get_expense" hints:"readonly"`

	ID int `json:"id"` // From list_expenses.
}

// Record something that the person has paid for.
type AddExpense struct {
	webmcp.Tool `name:"add_expense"`

	Title    string   `json:"title" jsonschema:"minLength=1,maxLength=80"`   // What it was, in a few words.
	Cents    int      `json:"cents" jsonschema:"minimum=1,maximum=10000000"` // The amount, in US cents.
	Category Category `json:"category"`                                      // What it was for.
}

// Show an expense to the person. That also offers the tools that change or delete it.
type OpenExpense struct {
	webmcp.Tool `name:"open_expense"`

	ID int `json:"id"` // From list_expenses.
}

// Move the open expense to another category.
type SetCategory struct {
	webmcp.Tool `name:"set_category" scope:"expense"`

	ID       int      `json:"id" from:"scope"`
	Category Category `json:"category"` // What it was for.
}

// Delete the open expense for good.
type DeleteExpense struct {
	webmcp.Tool `name:"delete_expense" title:"Delete an expense" scope:"expense" hints:"consequential"`

	ID int `json:"id" from:"scope"`
}

const codeOverLimit webmcp.Code = "OVER_LIMIT"

func tools(s *sessions, l *ledger, options ...webmcp.Option) *webmcp.Registry {
	r := webmcp.New(append(options, webmcp.WithCaller(s.caller), webmcp.WithAuthorizedOnly())...)
	webmcp.Handle(r, whoAmI)
	webmcp.Handle(r, s.signIn)

	signedIn := webmcp.Authorize(requireUser)
	webmcp.Handle(r, s.signOut, signedIn)
	webmcp.Handle(r, l.list, signedIn)
	webmcp.Handle(r, l.get, signedIn)
	webmcp.Handle(r, l.add, signedIn, webmcp.Fails(codeOverLimit))
	webmcp.Handle(r, l.setCategory, signedIn, webmcp.Fails(codeOverLimit))
	webmcp.Handle(r, l.delete, signedIn, webmcp.ConfirmWith(func(ctx context.Context, in DeleteExpense) (*webmcp.Question, error) {
		e, err := l.get(ctx, GetExpense{ID: in.ID})
		return &webmcp.Question{Text: fmt.Sprintf("Delete “%s”, of $%.2f?", e.Title, float64(e.Cents)/100), Allow: "Delete"}, err
	}))
	webmcp.HandlePage[OpenExpense, Expense](r, signedIn)
	return r
}
