#include "control/socket/request.h"

#include <string.h>

#define EXAMPLE "send one line like {\"command\": [\"toggle\", \"denoise\"]}"

bool request_parse(struct request *request, const char *line, size_t bytes, struct call *call,
                   struct error *error)
{
    *request = (struct request){
        .root = strlen(line) == bytes ? cJSON_ParseWithOpts(line, NULL, true) : NULL};
    if (!cJSON_IsObject(request->root))
        return error_usage(error, "the message is not a whole JSON object; " EXAMPLE);
    const cJSON *id = cJSON_GetObjectItem(request->root, "request_id");
    request->id = cJSON_IsNumber(id) || cJSON_IsString(id) ? id : NULL;
    const cJSON *words = cJSON_GetObjectItem(request->root, "command");
    if (!cJSON_IsArray(words) || !words->child)
        return error_usage(error, "the message has no command; " EXAMPLE);
    int count = 0;
    for (const cJSON *word = words->child; word; word = word->next) {
        if (!cJSON_IsString(word))
            return error_usage(error, "a word of the command is not a string; " EXAMPLE);
        if (count == CALL_MAX_ARGUMENTS)
            return error_usage(error, "the command has over %d arguments; send fewer", count);
        if (word != words->child)
            call->arguments[count++] = word->valuestring;
    }
    request->name = words->child->valuestring;
    call->arguments[count] = NULL;
    call->folder = cJSON_GetStringValue(cJSON_GetObjectItem(request->root, "folder"));
    return true;
}
