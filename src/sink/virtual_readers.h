/* The words for which programs see each kind of virtual camera. A reason follows the last two. */
#pragma once

#define LOOPBACK_READERS "Zoom, browsers and other V4L2 programs"
#define PIPEWIRE_READERS                                                                           \
    "OBS, Firefox with media.webrtc.camera.allow-pipewire, and Chromium with "                     \
    "--enable-features=WebRtcPipeWireCamera"

#define LOOPBACK_MISSED "Zoom and other V4L2 programs will not see the camera: "
#define PIPEWIRE_MISSED "programs that look in PipeWire will not see the camera: "
