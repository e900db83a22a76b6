package main

import (
	"context"
	"slices"
	"sync"

	"github.com/gowebmcp/sdk/webmcp"
)

// A ledger keeps each person's expenses in memory, where your app has a database.
type ledger struct {
	mu     sync.Mutex
	lastID int
	byUser map[string][]Expense
}

func sampleLedger() *ledger {
	return &ledger{lastID: 3, byUser: map[string][]Expense{"ada": {
		{3, "Whiteboard markers", 1299, Supplies},
		{2, "Lunch with the printers", 4650, Meals},
		{1, "Train to Boston", 12800, Travel},
	}}}
}

func (l *ledger) list(ctx context.Context, _ ListExpenses) (Report, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	report := Report{slices.Clone(l.byUser[userOf(ctx)]), map[Category]int{}}
	for _, e := range report.Expenses {
		report.Totals[e.Category] += e.Cents
	}
	return report, nil
}

func (l *ledger) add(ctx context.Context, in AddExpense) (Expense, error) {
	if err := checkLimit(in.Category, in.Cents); err != nil {
		return Expense{}, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lastID++
	e, user := Expense{l.lastID, in.Title, in.Cents, in.Category}, userOf(ctx)
	l.byUser[user] = slices.Insert(l.byUser[user], 0, e)
	return e, nil
}

func (l *ledger) get(ctx context.Context, in GetExpense) (Expense, error) {
	return l.with(ctx, in.ID, func(*Expense) error { return nil })
}

func (l *ledger) setCategory(ctx context.Context, in SetCategory) (Expense, error) {
	return l.with(ctx, in.ID, func(e *Expense) error {
		err := checkLimit(in.Category, e.Cents)
		if err == nil {
			e.Category = in.Category
		}
		return err
	})
}

func (l *ledger) delete(ctx context.Context, in DeleteExpense) (struct{}, error) {
	_, err := l.with(ctx, in.ID, func(*Expense) error {
		user := userOf(ctx)
		l.byUser[user] = slices.DeleteFunc(l.byUser[user], func(e Expense) bool { return e.ID == in.ID })
		return nil
	})
	return struct{}{}, err
}

// with calls change on one of the caller's own expenses, under the lock.
func (l *ledger) with(ctx context.Context, id int, change func(*Expense) error) (Expense, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	own := l.byUser[userOf(ctx)]
	i := slices.IndexFunc(own, func(e Expense) bool { return e.ID == id })
	if i < 0 {
		return Expense{}, webmcp.Errorf(webmcp.CodeNotFound, "There is no expense %d.", id)
	}
	err := change(&own[i])
	return own[i], err
}

func checkLimit(category Category, cents int) error {
	if category == Meals && cents > 100_00 {
		return webmcp.Errorf(codeOverLimit, "A meal may cost $100 at most.")
	}
	return nil
}
