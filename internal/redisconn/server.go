package redisconn

import (
	"cmp"
	"context"
	"fmt"

	"github.com/redis/go-redis/v9"
)

// The oldest Redis that has every command that puzzleq and asynq send.
const (
	leastMajorVersion = 6
	leastMinorVersion = 2
)

// checkServers fails unless Redis answers, and is the kind of server that the URL says.
func (c *Conn) checkServers(ctx context.Context) error {
	masters, err := c.infoOfMasters(ctx, c.firstContact)
	switch {
	case err == nil:
	case mentions(err, "cluster support disabled"):
		return c.unusable("is a single server, not a cluster: use the redis scheme")
	case mentions(err, "unknown command 'auth'", "unknown command `auth`"):
		return c.unusable("has neither HELLO nor AUTH, and so takes no password") // Its own error quotes the password.
	case c.IsCluster() && isRefusal(err) && mentions(err, "cluster"):
		return c.unusable("refuses CLUSTER SLOTS, which puzzleq needs to find the masters")
	default:
		return err
	}
	if len(masters) == 0 {
		return c.Ping(ctx) // A cluster that is not set up yet has no master to ask.
	}
	for _, server := range masters {
		if err := c.checkServer(server); err != nil {
			return err
		}
	}
	c.lastInfo.remember(masters)
	return nil
}

// firstContact reads one server's info, and notes which uses it leaves in doubt, in one round trip.
func (c *Conn) firstContact(ctx context.Context, master *redis.Client) (info, error) {
	pipe := master.Pipeline()
	ping := pipe.Ping(ctx) // It reports the trouble that parseInfo passes over, such as a wrong password.
	all := pipe.Info(ctx, "default")
	allowed := map[use]*redis.Cmd{writing: c.askAbout(ctx, pipe, writing), working: c.askAbout(ctx, pipe, working)}
	_, _ = pipe.Exec(ctx) // Each command keeps its own error.

	if err := pingFailure(ping); err != nil {
		return nil, err
	}
	server, err := parseInfo(all)
	if isRefusal(all.Err()) {
		c.refusesInfo.Store(true)
	}
	for u, reply := range allowed {
		isAllowed, _ := reply.Bool()
		if !isAllowed || cannotSave(ping) || c.isReplica(server) {
			c.inDoubt[u].Store(true)
		}
	}
	return server, err
}

// isReplica is false under Sentinel and in a Cluster, where a master that has become a replica is soon replaced.
func (c *Conn) isReplica(server info) bool {
	return server["role"] == "slave" && c.target.topology == single
}

func (c *Conn) checkServer(server info) error {
	version := server["redis_version"]
	mode := cmp.Or(server["redis_mode"], server["server_mode"]) // The second is Valkey's name for it.
	switch {
	case isTooOld(version):
		return c.unusable(fmt.Sprintf("is too old: it is version %s, and puzzleq needs %d.%d or later",
			version, leastMajorVersion, leastMinorVersion))
	case mode == "sentinel":
		return c.unusable("is a Sentinel: use redis+sentinel://HOST:PORT?master_name=NAME")
	case server["cluster_enabled"] == "1" && !c.IsCluster():
		return c.unusable("is a node of a cluster: use the redis+cluster scheme")
	}
	return nil
}

// unusable says what is wrong with a server that answers.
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
