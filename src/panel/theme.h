/* The panel's style sheet, and the desktop's choice between light and dark. */
#pragma once

void theme_apply(void);
