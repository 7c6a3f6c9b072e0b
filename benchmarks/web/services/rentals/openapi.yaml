openapi: 3.0.3
info: {title: Rentals, version: "1"}
x-parts:
  - &number {type: integer, minimum: 0, maximum: 1000000}
  - &text {type: string, maxLength: 80}
  - &any {default: {description: Any answer.}}
  - &member [{name: member_id, in: path, required: true, schema: *number}]
  - &tool {name: tool_id, in: path, required: true, schema: *number}
  - &loan [{name: loan_id, in: path, required: true, schema: *number}]
  - &category {type: string, enum: [hand, power, garden, ladder, trailer]}
  - &created
    "201":
      description: Created.
      content:
        application/json:
          schema: {type: object, required: [id], properties: {id: {type: integer}}}
    default: {description: Refused.}
paths:
  /members:
    post:
      responses: *created
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, joined]
              properties:
                name: *text
                joined: {type: string, format: date}
                plan: {type: string, enum: [basic, family, trade]}
                voucher: *text
  /members/{member_id}/card:
    get: {parameters: *member, responses: *any}
  /members/{member_id}/renewal:
    get: {parameters: *member, responses: *any}
  /tools:
    post:
      responses: *created
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, category, daily_cents]
              properties: {name: *text, category: *category, serial: *text, daily_cents: *number}
    get:
      responses: *any
      parameters:
        - {name: category, in: query, schema: *category}
        - {name: sort, in: query, schema: *text}
  /tools/{tool_id}:
    delete: {parameters: [*tool], responses: *any}
  /tools/{tool_id}/quote:
    get:
      responses: *any
      parameters: [*tool, {name: days, in: query, schema: {type: integer, minimum: 1, maximum: 365}}]
  /loans:
    post:
      responses: *created
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [member_id, tool_id, days]
              properties:
                {member_id: *number, tool_id: *number, days: *number, insured: {type: boolean}}
  /loans/{loan_id}:
    get: {parameters: *loan, responses: *any}
  /loans/{loan_id}/return:
    post:
      parameters: *loan
      responses: *any
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [condition]
              properties: {condition: *text, remark: *text}
  /reports/joiners:
    get:
      responses: *any
      parameters:
        - {name: year, in: query, required: true, schema: {type: integer, minimum: 2000, maximum: 2100}}
        - {name: month, in: query, required: true, schema: {type: integer, minimum: 1, maximum: 12}}
