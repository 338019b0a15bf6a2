#include "daemon/peer.h"

#include "daemon/log.h"
#include "daemon/service.h"

#include <stdlib.h>

static void on_readable(uv_poll_t *poll, int status, int events) {
    (void)events;
    Peer *peer = (Peer *)poll;
    peer_pump(peer);
    if (status < 0) {
        peer_close(peer);
    }
}

Peer *peer_open(int fd, const PeerHandlers *handlers, void *owner) {
    Peer *peer = memory_zeroed(sizeof *peer);
    *peer = (Peer){.fd = fd, .handlers = handlers, .owner = owner};
    uv_poll_init(service.loop, &peer->poll, fd);
    uv_poll_start(&peer->poll, UV_READABLE, on_readable);
    return peer;
}

void peer_pump(Peer *peer) {
    while (peer->fd >= 0) {
        Error error;
        FrameProgress progress = frame_read(peer->fd, &peer->frame, &error);
        if (progress == FRAME_INCOMPLETE) {
            return;
        }
        if (progress == FRAME_COMPLETE) {
            peer->handlers->on_message(peer, &peer->frame);
            frame_clear(&peer->frame);
            continue;
        }
        if (progress == FRAME_BROKEN) {
            log_warning("dropped a client: %s", error.message);
        }
        peer_close(peer);
    }
}

static void free_peer(uv_handle_t *handle) {
    Peer *peer = (Peer *)handle;
    frame_clear(&peer->frame);
    free(peer);
}

void peer_close(Peer *peer) {
    if (peer->fd >= 0) {
        uv_close((uv_handle_t *)&peer->poll, free_peer);
        fd_close_if_open(&peer->fd);
        peer->handlers->on_close(peer);
    }
}
