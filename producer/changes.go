package producer

// A listener hears of the changes to one batch. Announcements can be lost, so its owner must also poll.
type listener struct {
	client  *Client
	batch   string
	changed chan struct{} // holds a value if the batch may have changed since one was last taken
}

// listenTo returns a listener, which the caller stops. It costs Redis nothing until its first subscribe.
func (c *Client) listenTo(batch string) *listener {
	l := &listener{client: c, batch: batch, changed: make(chan struct{}, 1)}
	c.listening.Lock()
	defer c.listening.Unlock()
	if c.listeners[batch] == nil {
		c.listeners[batch] = map[*listener]bool{}
	}
	c.listeners[batch][l] = true
	return l
}

// subscribe must come before a wait for a change. If changes may have been missed, one is signaled.
func (l *listener) subscribe() {
	c := l.client
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.open.Err() != nil {
		return
	}
	c.listen.Do(func() {
		c.background.Go(func() { c.store.OnChange(c.open, c.noteChange) })
	})
}

func (l *listener) signal() {
	select {
	case l.changed <- struct{}{}:
	default:
	}
}

func (l *listener) stop() {
	c := l.client
	c.listening.Lock()
	defer c.listening.Unlock()
	delete(c.listeners[l.batch], l)
	if len(c.listeners[l.batch]) == 0 {
		delete(c.listeners, l.batch)
	}
}

// noteChange signals the listeners to a batch, or all of them if the name is "".
func (c *Client) noteChange(batch string) {
	c.listening.Lock()
	defer c.listening.Unlock()
	for l := range c.listeners[batch] {
		l.signal()
	}
	if batch != "" {
		return
	}
	for _, listeners := range c.listeners {
		for l := range listeners {
			l.signal()
		}
	}
}
