package redisconn

import (
	"context"
	"fmt"
)

// The oldest Redis that has every command that puzzleq and asynq send.
const (
	leastMajorVersion = 6
	leastMinorVersion = 2
)

// checkServers fails unless Redis answers, and is the kind of server that the URL says.
func (c *Conn) checkServers(ctx context.Context) error {
	masters, err := c.infoOfMasters(ctx, pingAndReadAll)
	if err != nil {
		if mentions(err, "cluster support disabled") {
			return c.unusable("is a single server, not a cluster: use the redis scheme")
		}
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
