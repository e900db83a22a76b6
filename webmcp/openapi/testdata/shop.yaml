openapi: 3.0.3
info: { title: Shop, version: "1" }
servers:
  - url: https://{region}.example.com/{version}/
    variables: { region: { default: eu }, version: { default: v1 } }
paths:
  /items/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
      - { name: view, in: query, schema: { type: integer } }
    get:
      operationId: items/get
      summary: Get an item
      description: With its price.
      parameters:
        - { name: view, in: query, schema: { type: string, enum: [short, full], default: short } }
        - { name: id, in: query, schema: { type: string } }
        - { name: tags, in: query, explode: false, schema: { type: array, items: { type: string } } }
        - {
            name: filter,
            in: query,
            style: deepObject,
            schema: { type: object, properties: { since: { type: string, format: date, example: 2027-03-12 } } },
          }
        - { name: extra, in: query, schema: { type: object, additionalProperties: { type: string } } }
        - {
            name: near,
            in: query,
            content: { application/json: { schema: { type: object, properties: { x: { type: number } } } } },
          }
        - { name: X-Trace, in: header, schema: { type: string } }
        - { name: key, in: query, schema: { type: string } }
        - { name: x-shop-key, in: header, required: true, schema: { type: string } }
        - { name: Authorization, in: header, schema: { type: string } }
        - { name: Host, in: header, schema: { type: string } }
        - { name: session, in: cookie, schema: { type: string } }
      responses:
        200: { $ref: "#/components/responses/Item" }
        404: { $ref: "errors.yaml#/NotFound" }
    patch:
      operationId: editItem
      requestBody: { content: { application/merge-patch+json: { schema: { $ref: "#/components/schemas/Item" } } } }
      responses: { 200: { $ref: "#/components/responses/Item" }, 204: { description: Unchanged } }
    put:
      operationId: clash
      requestBody:
        { required: true, content: { application/json: { schema: { properties: { id: { type: string } } } } } }
      responses: { 204: { description: Done } }
    delete:
      responses: { 200: { description: Done } }
  /trees:
    post:
      operationId: plant
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Tree" } } } }
      responses:
        {
          200:
            { description: A tree, content: { application/json: { schema: { $ref: "#/components/schemas/Tree" } } } },
        }
  /pets:
    post:
      operationId: adopt
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/Pet" } } } }
      responses: { 204: { description: Done } }
  /forms:
    post:
      operationId: form
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema:
              properties:
                {
                  a: { type: array, items: { type: integer } },
                  b: { type: boolean },
                  c: { type: object },
                  d: { type: object },
                }
              anyOf: [{ required: [a] }, { required: [b] }]
            encoding: { d: { style: deepObject } }
      responses: { 204: { description: Done } }
    put:
      operationId: upload
      requestBody:
        content:
          multipart/form-data:
            schema:
              {
                properties: { file: { type: string, format: binary, description: The photo. }, meta: { type: object } },
              }
      responses: { 204: { description: Done } }
  /notes:
    post:
      operationId: note
      requestBody: { content: { text/plain: {} } }
      responses: { 200: { description: Text, content: { text/html: {} } } }
    put:
      operationId: raw
      requestBody: { content: { image/*: {} } }
      responses: { 200: { description: An image, content: { image/png: {} } } }
  /redirects:
    get: { operationId: download, responses: { 302: { description: The file } } }
    post: { operationId: classic, responses: { 303: { description: The next page } } }
  /broken:
    get: { operationId: stream, responses: { 200: { description: Events, content: { text/event-stream: {} } } } }
    post: { operationId: external, requestBody: { $ref: "other.yaml#/Body" }, responses: {} }
    put: { operationId: dangling, parameters: [{ $ref: "#/components/parameters/Gone" }], responses: {} }
    patch:
      {
        operationId: xml,
        requestBody: { content: { application/xml: { schema: { $ref: "#/components/schemas/Item" } } } },
        responses: {},
      }
    delete: { operationId: malformed, parameters: [{ name: a, in: query, schema: { required: true } }], responses: {} }
    trace: { operationId: trace, responses: {} }
  /twins:
    get: { operationId: twin, responses: {} }
    post: { operationId: twin, responses: {} }
components:
  securitySchemes:
    header: { type: apiKey, in: header, name: X-Shop-Key }
    query: { type: apiKey, in: query, name: key }
  responses:
    Item: { description: An item, content: { application/json: { schema: { $ref: "#/components/schemas/Item" } } } }
  schemas:
    Stored:
      required: [id]
      properties:
        id: { type: integer, readOnly: true }
        price: { type: number, minimum: 0, exclusiveMinimum: true, maximum: 100 }
    Item:
      allOf:
        - $ref: "#/components/schemas/Stored"
        - required: [name]
          properties:
            name: { type: string, pattern: "^(?!admin)" }
            price: { maximum: 50 }
            public: { type: boolean, default: false }
            pin: { type: string, writeOnly: true }
            colour: { nullable: true, description: Or none., allOf: [{ $ref: "#/components/schemas/Colour" }] }
    Colour: { type: string, enum: [red, blue], description: A colour. }
    Tree:
      properties:
        height: { type: integer }
        branches: { type: array, items: { $ref: "#/components/schemas/Tree" } }
    Pet:
      properties: { kind: { type: string } }
      oneOf: [{ $ref: "#/components/schemas/Cat" }, { $ref: "#/components/schemas/Dog" }]
      discriminator: { propertyName: kind, mapping: { cat: "#/components/schemas/Cat" } }
    Cat: { allOf: [{ $ref: "#/components/schemas/Pet" }, { properties: { lives: { type: integer } } }] }
    Dog:
      {
        allOf: [{ $ref: "#/components/schemas/Pet" }, { properties: { friend: { $ref: "#/components/schemas/Pet" } } }],
      }
