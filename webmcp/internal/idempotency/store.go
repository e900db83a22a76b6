package idempotency

import (
	"context"
	"fmt"
	"time"
)

// A Store is webmcp.Store, which has the contract.
type Store interface {
	Claim(ctx context.Context, key string, record []byte) (existing []byte, err error)
	Load(ctx context.Context, key string) ([]byte, error)
	Save(ctx context.Context, key string, record []byte) error
}

// A replacer is a Store that is also a webmcp.Replacer.
type replacer interface {
	Replace(ctx context.Context, key string, old, record []byte) (existing []byte, err error)
}

// StoreTimeout bounds each request to the store. Only tests change it, before they make a registry.
var StoreTimeout = 3 * time.Second

// ask makes one request of the store, and decodes any record that comes back. It returns
// at the timeout or the end of ctx even if the store does not, as go-redis by default does
// not. After an error, the request may still take effect at any later time.
func ask(ctx context.Context, request func(context.Context) ([]byte, error)) (*record, error) {
	ctx, cancel := context.WithTimeout(ctx, StoreTimeout)
	defer cancel()
	var data []byte
	answered := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v", cause)
			}
			answered <- err
		}()
		data, err = request(ctx)
	}()
	select {
	case err := <-answered:
		if err != nil {
			return nil, err
		}
		return decodeRecord(data)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func save(ctx context.Context, store Store, key string, data []byte) error {
	_, err := ask(ctx, func(ctx context.Context) ([]byte, error) { return nil, store.Save(ctx, key, data) })
	return err
}
