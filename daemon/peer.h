/* daemon/peer.h: a connection whose messages the loop delivers. */
#pragma once

#include "proto/frame.h"

#include <uv.h>

typedef struct Peer Peer;

typedef struct {
    /* The handler may take the message, by clearing `frame->message`. */
    void (*on_message)(Peer *peer, Frame *frame);
    void (*on_close)(Peer *peer);
} PeerHandlers;

struct Peer {
    uv_poll_t poll;
    int fd; /* -1 once closed; the memory lasts until the loop's next turn. */
    Frame frame;
    const PeerHandlers *handlers;
    void *owner;
};

Peer *peer_open(int fd, const PeerHandlers *handlers, void *owner);
/* Delivers what has arrived by now. */
void peer_pump(Peer *peer);
void peer_close(Peer *peer);
