#pragma once

void help_print(void);
