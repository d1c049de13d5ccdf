package redisconn

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"
)

// The oldest Redis that has every command that puzzleq and asynq send.
const (
	leastMajorVersion = 6
	leastMinorVersion = 2
)

// checkServers fails unless Redis answers, and is the kind of server that the URL says.
func (c *Conn) checkServers(ctx context.Context) error {
	if err := c.Ping(ctx); err != nil {
		if mentions(err, "cluster support disabled") {
			return c.unusable("is a single server, not a cluster: use the redis scheme")
		}
		return err
	}
	masters, err := c.infoOfMasters(ctx, "default")
	if err != nil {
		return err
	}
	for _, server := range masters {
		if err := c.checkServer(server); err != nil {
			return err
		}
	}
	return nil
}

func (c *Conn) checkServer(server info) error {
	version := server["redis_version"]
	switch {
	case isTooOld(version):
		return c.unusable(fmt.Sprintf("is too old: it is version %s, and puzzleq needs %d.%d or later",
			version, leastMajorVersion, leastMinorVersion))
	case server["redis_mode"] == "sentinel":
		return c.unusable("is a Sentinel: use redis+sentinel://HOST:PORT?master_name=NAME")
	case server["cluster_enabled"] == "1" && !c.IsCluster():
		return c.unusable("is a node of a cluster: use the redis+cluster scheme")
	case server["role"] == "slave" && c.target.topology == single:
		master := server["master_host"] + ":" + server["master_port"]
		return c.unusable("is a read-only replica: use the address of its master, " + master)
	}
	return nil
}

func (c *Conn) unusable(why string) error {
	return fmt.Errorf("the Redis at %s %s", c.target.address(), why)
}

// isTooOld accepts a version that it cannot read.
func isTooOld(version string) bool {
	var major, minor int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err != nil {
		return false
	}
	if major != leastMajorVersion {
		return major < leastMajorVersion
	}
	return minor < leastMinorVersion
}

// An info is the fields of one server's reply to INFO.
type info map[string]string

// int returns 0 for a field that is absent.
func (i info) int(field string) int {
	n, _ := strconv.Atoi(i[field])
	return n
}

// infoOfMasters returns a section of INFO from every master.
func (c *Conn) infoOfMasters(ctx context.Context, section string) ([]info, error) {
	clusterClient, isCluster := c.Client.(*redis.ClusterClient)
	if !isCluster {
		server, err := infoOf(ctx, c.Client, section)
		return []info{server}, c.Explain(ctx, err)
	}
	var mu sync.Mutex
	var masters []info
	err := clusterClient.ForEachMaster(ctx, func(ctx context.Context, master *redis.Client) error {
		server, err := infoOf(ctx, master, section)
		mu.Lock()
		defer mu.Unlock()
		masters = append(masters, server)
		return err
	})
	return masters, c.Explain(ctx, err)
}

// infoOf returns no fields, and no error, for a server that refuses INFO.
func infoOf(ctx context.Context, server redis.Cmdable, section string) (info, error) {
	text, err := server.Info(ctx, section).Result()
	if isReply(err) {
		return info{}, nil
	}
	if err != nil {
		return nil, err
	}
	fields := info{}
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		fields[name] = value
	}
	return fields, nil
}
