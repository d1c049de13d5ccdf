package store

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/puzzleq/puzzleq/tasks"
)

// go-redis's own patience adds up to half a minute. Callers that should wait
// out an outage use Persist, so each attempt can be short.
const (
	openTimeout = 4 * time.Second
	dialTimeout = time.Second
	ioTimeout   = 3 * time.Second
	retries     = 2
)

// A target is a parsed tasks.Redis.
type target struct {
	address       string // for messages; it holds no secret
	sentinel      bool
	allowEviction bool
	newClient     func() redis.UniversalClient
}

// Open connects to Redis and checks that it is a server that puzzleq can use.
func Open(ctx context.Context, config tasks.Redis) (*Store, error) {
	target, err := parseTarget(config)
	if err != nil {
		return nil, err
	}
	s := &Store{client: target.newClient(), target: target}
	s.cluster, _ = s.client.(*redis.ClusterClient)
	s.inspector = asynq.NewInspectorFromRedisClient(s.client)

	ctx, cancel := context.WithTimeoutCause(ctx, openTimeout,
		fmt.Errorf("%w at %s: no answer in %s", tasks.ErrUnavailable, target.address, openTimeout))
	defer cancel()
	if err := s.checkServers(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// NewClient returns a further client of the same Redis, which the caller closes.
func (s *Store) NewClient() redis.UniversalClient { return s.target.newClient() }

func parseTarget(config tasks.Redis) (target, error) {
	// The parsers' own errors quote the URL, password and all.
	malformed := fmt.Errorf("%w Redis URL: write it as redis://[USER:PASSWORD@]HOST[:PORT][/DB], percent-encoding any special characters;"+
		" the schemes are redis, rediss, unix, redis[s]+sentinel and redis[s]+cluster", tasks.ErrInvalid)
	u, err := url.Parse(cmp.Or(config.URL, "redis://localhost:6379"))
	if err != nil || u.Opaque != "" || u.Fragment != "" || u.Host != "" && strings.Contains(u.Path, "@") {
		return target{}, malformed
	}
	scheme, topology, _ := strings.Cut(u.Scheme, "+")
	if u.Scheme = scheme; config.TLS != nil && scheme != "rediss" {
		return target{}, fmt.Errorf("%w Redis URL: TLS settings need a rediss scheme", tasks.ErrInvalid)
	}
	t := target{address: cmp.Or(u.Host, u.Path), sentinel: topology == "sentinel", allowEviction: config.AllowEviction}
	if t.newClient, err = clientMaker(topology, u.String(), config.Password, config.TLS); err != nil {
		if option, ok := strings.CutPrefix(err.Error(), "redis: unexpected option: "); ok && !strings.Contains(u.RawQuery, "@") {
			return target{}, fmt.Errorf("%w Redis URL: unknown option %s", tasks.ErrInvalid, option)
		}
		if errors.Is(err, tasks.ErrInvalid) {
			return target{}, err
		}
		return target{}, malformed
	}
	return t, nil
}

// clientMaker copies the options for each client, since a client changes its own.
func clientMaker(topology, address, password string, secure *tls.Config) (func() redis.UniversalClient, error) {
	tune := func(pass *string, config **tls.Config, dial, read *time.Duration, dialRetries *int, deadlines *bool) {
		*pass, *config = cmp.Or(password, *pass), cmp.Or(secure, *config).Clone()
		if *config != nil && secure == nil && topology != "" {
			(*config).ServerName = "" // go-redis would expect the first host's name of every server
		}
		*dial, *read = cmp.Or(*dial, dialTimeout), cmp.Or(*read, ioTimeout)
		*dialRetries, *deadlines = cmp.Or(*dialRetries, 1), true
	}
	noNotices := &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	switch topology {
	case "":
		o, err := redis.ParseURL(address)
		return func() redis.UniversalClient {
			o := *o
			tune(&o.Password, &o.TLSConfig, &o.DialTimeout, &o.ReadTimeout, &o.DialerRetries, &o.ContextTimeoutEnabled)
			o.MaxRetries, o.MaintNotificationsConfig = cmp.Or(o.MaxRetries, retries), noNotices
			return redis.NewClient(&o)
		}, err
	case "cluster":
		o, err := redis.ParseClusterURL(address)
		return func() redis.UniversalClient {
			o := *o
			tune(&o.Password, &o.TLSConfig, &o.DialTimeout, &o.ReadTimeout, &o.DialerRetries, &o.ContextTimeoutEnabled)
			o.MaintNotificationsConfig, o.DisableRoutingPolicies = noNotices, true
			return redis.NewClusterClient(&o)
		}, err
	case "sentinel":
		o, err := redis.ParseFailoverURL(address)
		if err == nil && o.MasterName == "" {
			err = fmt.Errorf("%w Redis URL: a Sentinel URL needs ?master_name=NAME", tasks.ErrInvalid)
		}
		return func() redis.UniversalClient {
			o := *o
			o.SentinelPassword = cmp.Or(o.SentinelPassword, password)
			if o.Password == "" { // go-redis gives the URL's user to the sentinels alone
				o.Username, o.Password = cmp.Or(o.Username, o.SentinelUsername), o.SentinelPassword
			}
			tune(&o.Password, &o.TLSConfig, &o.DialTimeout, &o.ReadTimeout, &o.DialerRetries, &o.ContextTimeoutEnabled)
			o.MaxRetries = cmp.Or(o.MaxRetries, retries)
			return redis.NewFailoverClient(&o)
		}, err
	}
	return nil, errors.New("unknown scheme")
}

func (s *Store) checkServers(ctx context.Context) error {
	if err := s.Ping(ctx); err != nil {
		if strings.Contains(err.Error(), "cluster support disabled") {
			return fmt.Errorf("the Redis at %s is a single server, not a cluster: use the redis scheme", s.target.address)
		}
		return err
	}
	servers, err := s.info(ctx, "default")
	for _, server := range servers {
		var major, minor int
		_, versionErr := fmt.Sscanf(server["redis_version"], "%d.%d", &major, &minor)
		var fault string
		switch {
		case versionErr == nil && cmp.Or(major-6, minor-2) < 0:
			fault = "is too old: it is version " + server["redis_version"] + ", and puzzleq needs 6.2 or later"
		case server["redis_mode"] == "sentinel":
			fault = "is a Sentinel: use redis+sentinel://HOST:PORT?master_name=NAME"
		case server["cluster_enabled"] == "1" && s.cluster == nil:
			fault = "is a node of a cluster: use the redis+cluster scheme"
		case server["role"] == "slave" && s.cluster == nil && !s.target.sentinel:
			fault = "is a read-only replica: use the address of its master, " + server["master_host"] + ":" + server["master_port"]
		default:
			continue
		}
		return fmt.Errorf("the Redis at %s %s", s.target.address, fault)
	}
	return err
}

// info returns a section of INFO from every master.
func (s *Store) info(ctx context.Context, section string) ([]hash, error) {
	var mu sync.Mutex
	var servers []hash
	ask := func(ctx context.Context, master *redis.Client) error {
		server, err := infoOf(ctx, master, section)
		mu.Lock()
		defer mu.Unlock()
		servers = append(servers, server)
		return err
	}
	if single, ok := s.client.(*redis.Client); ok {
		err := ask(ctx, single)
		return servers, s.Explain(ctx, err)
	}
	err := s.cluster.ForEachMaster(ctx, ask)
	return servers, s.Explain(ctx, err)
}

// infoOf returns no fields for a server that will not say.
func infoOf(ctx context.Context, server redis.Cmdable, section string) (hash, error) {
	text, err := server.Info(ctx, section).Result()
	fields := hash{}
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		fields[name] = value
	}
	if refusal := redis.Error(nil); errors.As(err, &refusal) {
		return fields, nil
	}
	return fields, err
}
