package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"reflect"
)

type querier interface {
	QueryContext(context.Context, string, ...any) (*sql.Rows, error)
}

// all reads each row's columns into a struct's first fields, in order.
func all[Row any](ctx context.Context, q querier, query string, args ...any) ([]Row, error) {
	rows, err := q.QueryContext(uninterrupted(ctx), query, args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	columns, err := rows.Columns()
	found := []Row{}
	for err == nil && rows.Next() {
		var row Row
		fields := make([]any, len(columns))
		for i := range fields {
			fields[i] = reflect.ValueOf(&row).Elem().Field(i).Addr().Interface()
		}
		err = rows.Scan(fields...)
		found = append(found, row)
	}
	return found, errors.Join(err, rows.Err())
}

// one is all for a single row; what names it in the error if there is none.
func one[Row any](ctx context.Context, q querier, what, query string, args ...any) (row Row, err error) {
	found, err := all[Row](ctx, q, query, args...)
	if err != nil {
		return row, err
	}
	if len(found) == 0 {
		return row, notFound(what)
	}
	return found[0], nil
}

func named(kind string, id int64) string { return fmt.Sprint(kind, " ", id) }

func notFound(what string) error { return fmt.Errorf("%s was %w", what, ErrNotFound) }

func exec(ctx context.Context, tx *sql.Tx, statement string, args ...any) error {
	_, err := tx.ExecContext(ctx, statement, args...)
	return err
}

// insert returns the new row's ID.
func insert(ctx context.Context, tx *sql.Tx, statement string, args ...any) (id int64, err error) {
	err = tx.QueryRowContext(uninterrupted(ctx), statement+` RETURNING id`, args...).Scan(&id)
	return id, err
}

// uninterrupted is the context for a query. If its context ends at the wrong moment, the driver leaves
// the statement open, and that connection then never sees a later write.
func uninterrupted(ctx context.Context) context.Context { return context.WithoutCancel(ctx) }
