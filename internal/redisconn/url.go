package redisconn

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/puzzleq/puzzleq/tasks"
)

// With its own defaults, go-redis can take half a minute to fail. Callers that should wait out
// an outage try again, so each try can be short. A URL's options outrank these.
const (
	dialTimeout    = time.Second
	dialRetries    = 1
	readTimeout    = 3 * time.Second
	commandRetries = 2
)

// noPipelinePool makes pipelines share the connections of single commands. Each new connection
// costs round trips, which is also why the clients do not tell Redis their library's name.
const noPipelinePool = -1

// A topology is the part of a URL's scheme after the plus sign.
type topology string

const (
	single   topology = ""
	sentinel topology = "sentinel"
	cluster  topology = "cluster"
)

// errMalformedURL stands in for the parsers' own errors, which quote the URL with its password.
var errMalformedURL = fmt.Errorf("%w Redis URL: write it as redis://[USER:PASSWORD@]HOST[:PORT][/DB],"+
	" percent-encoding any special characters;"+
	" the schemes are redis, rediss, unix, redis[s]+sentinel and redis[s]+cluster", tasks.ErrInvalid)

var errHTTPURL = fmt.Errorf("%w Redis URL: it starts with http, where redis://HOST:PORT is needed; %s",
	tasks.ErrInvalid, useServerAdvice)

// A target is the Redis that a configuration names.
type target struct {
	config   tasks.Redis
	url      *url.URL // without the topology, as go-redis takes it
	topology topology
}

func parseTarget(config tasks.Redis) (target, error) {
	u, err := url.Parse(cmp.Or(config.URL, "redis://localhost:6379"))
	if err != nil || u.Opaque != "" || hasUnencodedPassword(u) {
		return target{}, errMalformedURL
	}
	if u.Scheme == "http" || u.Scheme == "https" {
		return target{}, errHTTPURL
	}
	scheme, suffix, _ := strings.Cut(u.Scheme, "+")
	if config.TLS != nil && scheme != "rediss" {
		return target{}, fmt.Errorf("%w Redis URL: TLS settings need a rediss scheme", tasks.ErrInvalid)
	}
	if err := checkOptions(u.Query()); err != nil {
		return target{}, err
	}
	u.Scheme = scheme
	return target{config: config, url: u, topology: topology(suffix)}, nil
}

// hasUnencodedPassword reports whether a '#' or a '/' in a password has cut the URL in
// the wrong place. A part of the password would then pass for the host, and be shown.
func hasUnencodedPassword(u *url.URL) bool {
	if u.Fragment != "" {
		return true
	}
	return u.Host != "" && strings.Contains(u.Path, "@")
}

// address names the server in messages. It holds no secret.
func (t target) address() string { return cmp.Or(t.url.Host, t.url.Path) }

// newClient parses the URL's options afresh, since a client changes its own.
func (t target) newClient() (redis.UniversalClient, error) {
	switch t.topology {
	case single:
		return t.newSingleClient()
	case sentinel:
		return t.newSentinelClient()
	case cluster:
		return t.newClusterClient()
	}
	return nil, errMalformedURL
}

func (t target) newSingleClient() (redis.UniversalClient, error) {
	o, err := redis.ParseURL(t.url.String())
	if err != nil {
		return nil, t.explainParseError(err)
	}
	o.Password = cmp.Or(t.config.Password, o.Password)
	o.TLSConfig = t.tlsConfig(o.TLSConfig)
	o.DialTimeout = cmp.Or(o.DialTimeout, dialTimeout)
	o.DialerRetries = cmp.Or(o.DialerRetries, dialRetries)
	timeouts := newTimeouts(o.ReadTimeout, o.WriteTimeout)
	o.ReadTimeout = forever
	o.WriteTimeout = forever
	o.PoolTimeout = cmp.Or(o.PoolTimeout, timeouts.pool())
	o.MaxRetries = cmp.Or(o.MaxRetries, commandRetries)
	o.ContextTimeoutEnabled = true
	o.DisableIdentity = true
	o.PipelinePoolSize = cmp.Or(o.PipelinePoolSize, noPipelinePool)
	o.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	o.MinIdleConns = 0 // They would be opened before the hook is added.
	o.PipelineMinIdleConns = 0
	client := redis.NewClient(o)
	client.AddHook(timeouts)
	return client, nil
}

func (t target) newSentinelClient() (redis.UniversalClient, error) {
	o, err := redis.ParseFailoverURL(t.url.String())
	if err != nil {
		return nil, t.explainParseError(err)
	}
	if o.MasterName == "" {
		return nil, fmt.Errorf("%w Redis URL: a Sentinel URL needs ?master_name=NAME", tasks.ErrInvalid)
	}
	o.SentinelPassword = cmp.Or(o.SentinelPassword, t.config.Password)
	if o.Password == "" {
		// go-redis gives the URL's user to the sentinels alone, but the master needs one too.
		o.Username = cmp.Or(o.Username, o.SentinelUsername)
		o.Password = o.SentinelPassword
	}
	o.Password = cmp.Or(t.config.Password, o.Password)
	o.TLSConfig = t.tlsConfig(o.TLSConfig)
	o.DialTimeout = cmp.Or(o.DialTimeout, dialTimeout)
	o.DialerRetries = cmp.Or(o.DialerRetries, dialRetries)
	timeouts := newTimeouts(o.ReadTimeout, o.WriteTimeout)
	o.ReadTimeout = forever
	o.WriteTimeout = forever
	o.PoolTimeout = cmp.Or(o.PoolTimeout, timeouts.pool())
	o.MaxRetries = cmp.Or(o.MaxRetries, commandRetries)
	o.ContextTimeoutEnabled = true
	o.DisableIdentity = true
	o.PipelinePoolSize = cmp.Or(o.PipelinePoolSize, noPipelinePool)
	// A hook would miss the connections to the sentinels.
	dial := redis.NewDialer(&redis.Options{DialTimeout: o.DialTimeout, TLSConfig: o.TLSConfig})
	o.Dialer = timeouts.DialHook(dial)
	o.MinIdleConns = 0 // They would be opened before the hook is added.
	o.PipelineMinIdleConns = 0
	o.ReplicaOnly = false // A replica lags behind, so a batch could seem to have lost jobs or results.
	o.RouteByLatency = false
	o.RouteRandomly = false
	client := redis.NewFailoverClient(o)
	client.AddHook(unknownMasterHook{masterName: o.MasterName})
	return client, nil
}

func (t target) newClusterClient() (redis.UniversalClient, error) {
	o, err := redis.ParseClusterURL(t.url.String())
	if err != nil {
		return nil, t.explainParseError(err)
	}
	o.Password = cmp.Or(t.config.Password, o.Password)
	o.TLSConfig = t.tlsConfig(o.TLSConfig)
	o.DialTimeout = cmp.Or(o.DialTimeout, dialTimeout)
	o.DialerRetries = cmp.Or(o.DialerRetries, dialRetries)
	timeouts := newTimeouts(o.ReadTimeout, o.WriteTimeout)
	o.ReadTimeout = forever
	o.WriteTimeout = forever
	o.PoolTimeout = cmp.Or(o.PoolTimeout, timeouts.pool())
	o.ContextTimeoutEnabled = true
	o.DisableIdentity = true
	o.PipelinePoolSize = cmp.Or(o.PipelinePoolSize, noPipelinePool)
	o.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	o.DisableRoutingPolicies = true
	o.ClusterStateReloadInterval = slotMapLifetime
	o.MinIdleConns = 0 // They would be opened before the hook is added.
	o.PipelineMinIdleConns = 0
	o.ReadOnly = false // A replica lags behind, so a batch could seem to have lost jobs or results.
	o.RouteByLatency = false
	o.RouteRandomly = false
	client := redis.NewClusterClient(o)
	client.OnNewNode(func(node *redis.Client) { node.AddHook(timeouts) })
	watchSlots(client)
	return client, nil
}
