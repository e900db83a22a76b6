package redisstore_test

import (
	"net/http"

	"github.com/redis/go-redis/v9"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/redisstore"
)

func ExampleNew() {
	client := redis.NewClient(&redis.Options{Addr: "localhost:6379"})
	r := webmcp.New(webmcp.WithStore(redisstore.New(client, redisstore.Options{Prefix: "shop:"})))
	http.Handle("/webmcp/", r)
}
