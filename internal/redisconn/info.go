package redisconn

import (
	"context"
	"strconv"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"
)

// An info is the fields of one server's replies to INFO.
type info map[string]string

// int returns 0 for a field that is absent.
func (i info) int(field string) int {
	n, _ := strconv.Atoi(i[field])
	return n
}

// infoByAddress holds the info of each master.
type infoByAddress map[string]info

// An infoReader gets one server's info, in one round trip.
type infoReader func(ctx context.Context, server *redis.Client) (info, error)

// infoOfMasters reads every master at once.
func (c *Conn) infoOfMasters(ctx context.Context, read infoReader) (infoByAddress, error) {
	var mu sync.Mutex
	masters := infoByAddress{}
	err := c.forEachMaster(ctx, func(ctx context.Context, master *redis.Client) error {
		server, err := read(ctx, master)
		mu.Lock()
		defer mu.Unlock()
		masters[master.Options().Addr] = server
		return err
	})
	return masters, c.Explain(ctx, err)
}

func (c *Conn) forEachMaster(ctx context.Context, visit func(context.Context, *redis.Client) error) error {
	if clusterClient, ok := c.Client.(*redis.ClusterClient); ok {
		return clusterClient.ForEachMaster(ctx, visit)
	}
	return visit(ctx, c.Client.(*redis.Client))
}

// readMemoryAndReplication costs Redis less than all sections do. Redis 6.2 takes one section in a command.
func readMemoryAndReplication(ctx context.Context, server *redis.Client) (info, error) {
	pipe := server.Pipeline()
	memory := pipe.Info(ctx, "memory")
	replication := pipe.Info(ctx, "replication")
	_, _ = pipe.Exec(ctx) // Each command keeps its own error.
	return parseInfo(memory, replication)
}

// parseInfo gives no fields, and no error, for a section that the server will never tell.
func parseInfo(sections ...*redis.StringCmd) (info, error) {
	fields := info{}
	for _, section := range sections {
		text, err := section.Result()
		if isReply(err) && isPermanent(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(text) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), ":")
			fields[name] = value
		}
	}
	return fields, nil
}
